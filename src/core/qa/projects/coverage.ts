import { join } from 'node:path';
import { isWithin } from '../../text/paths.ts';
import { listSome } from '../../text/units.ts';
import { type Check, matchesCheck } from '../checks/check.ts';
import type { Gap } from '../gap.ts';
import { OTHER_SOURCE } from '../guard/paths.ts';
import { ECOSYSTEMS } from './ecosystems.ts';
import type { Project } from './project.ts';
import { type Surveyed, surveyProjects } from './survey.ts';

/** Whether a check may test this file. A command that names no tool that Polaris knows may test anything. */
function mayTest(check: Check, path: string, surveyed: readonly Surveyed[]): boolean {
  const { command, cwd = '.', paths } = check;
  if (paths) return matchesCheck(check, path);
  if (!isWithin(cwd, path)) return false;
  const used = ECOSYSTEMS.filter(({ tools }) => tools.test(command));
  if (used.length === 0) return true;
  const own = used.filter(({ source }) => source.test(path));
  const home = surveyed.findLast(
    ({ project, checks }) =>
      isWithin(project.path, path) &&
      checks.some(({ role, ecosystem }) => role === 'test' && ecosystem?.source.test(path)),
  )?.project.path;
  return (
    own.length > 0 && (home === undefined || isWithin(home, cwd) || command.includes(home) || RUNS_MANY.test(command))
  );
}

const RUNS_MANY = /\s(?:--workspaces|-ws|-r|--recursive)\b|\b(?:turbo|lerna|nx|foreach)\b/;

/** The projects that have tests which none of these checks would run. */
export function uncheckedProjects(checkout: Project, checks: readonly Check[]): Gap[] {
  const surveyed = surveyProjects(checkout);
  return surveyed.flatMap(({ project, checks: implied }) =>
    implied.flatMap(({ role, ecosystem, command }): Gap[] => {
      if (role !== 'test' || !ecosystem) return [];
      const { path } = project;
      const files = project.files.filter((file) => ecosystem.source.test(file)).map((file) => join(path, file));
      const isRun = (check: Check) =>
        (check.command === command && (check.cwd ?? '.') === path) ||
        files.slice(0, 200).some((file) => mayTest(check, file, surveyed));
      if (checks.some(isRun)) return [];
      const message = `no check covers the ${ecosystem.name} project ${path === '.' ? 'at the top' : `in ${path}`}; ${command} would`;
      return [{ kind: 'project-unchecked', message, paths: [path] }];
    }),
  );
}

/** Whether a file is in a language that projects are written and tested in. */
export function isSource(path: string): boolean {
  return OTHER_SOURCE.test(path) || ECOSYSTEMS.some(({ source }) => source.test(path));
}

/** The changed files that are code, and that no check would test. */
export function uncoveredCode(checkout: Project, checks: readonly Check[], changed: readonly string[]): Gap[] {
  const code = changed.filter((path) => isSource(path) && !/fixtures|testdata/.test(path));
  const surveyed = code.length > 0 ? surveyProjects(checkout) : [];
  const paths = code.filter((path) => !checks.some((check) => mayTest(check, path, surveyed)));
  return paths.length > 0 ? [{ kind: 'code-uncovered', message: `no check covers ${listSome(paths, 5)}`, paths }] : [];
}
