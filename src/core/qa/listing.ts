import type { Context } from '../context.ts';
import { uncheckedProjects } from './projects/coverage.ts';
import { Project } from './projects/project.ts';
import { resolveGateSettings } from './settings.ts';

/** What the checks stage would do, in the words of `--list --json`. */
export async function listChecks(context: Context) {
  const { checks } = await resolveGateSettings(context);
  return {
    checks: checks.map(({ name, command, cwd = '.', paths, results }) => ({
      name,
      command,
      cwd,
      paths: paths ?? null,
      results: results ?? null,
    })),
    gaps: uncheckedProjects(await Project.open(context.root), checks),
  };
}
