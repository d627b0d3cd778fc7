import type { Workspace } from '../../workspace.ts';
import { withCopy } from '../copy/copy.ts';
import type { GateRequest } from '../request.ts';
import type { Check } from '../settings.ts';
import { hidingBuildFolders } from './build-folders.ts';
import { compareWithBase } from './compare.ts';
import { checkEnvironment } from './environment.ts';
import { locateFailures } from './locate.ts';
import { Project } from './project.ts';
import type { CheckResult } from './result.ts';
import { runCheck } from './run.ts';

/** Runs every check, and says of each one that fails how it did at the base. */
export async function runChecks(workspace: Workspace, request: GateRequest): Promise<CheckResult[]> {
  const { folder, base, settings, extraChecks = [], signal, onEvent } = request;

  async function runAll(where: string, checks: readonly Check[]): Promise<CheckResult[]> {
    const project = await Project.open(where);
    const bench = {
      folder: where,
      env: checkEnvironment(project, workspace.root),
      timeoutMs: settings.timeoutMs,
      signal,
    };
    return hidingBuildFolders(project, async () => {
      const results: CheckResult[] = [];
      for (const check of checks) {
        onEvent?.({ type: 'check', name: check.name, atBase: where !== folder });
        const result = await runCheck(check, bench);
        results.push({ ...result, failures: locateFailures(result.failures, project) });
      }
      return results;
    });
  }

  const results = await runAll(folder, [
    ...settings.checks,
    ...extraChecks.map((command) => ({ name: command, command })),
  ]);
  // A task's own check is expected to fail until the task is done, so the base is no excuse for it.
  const extra = results.splice(settings.checks.length);

  // Of a missing tool or a timeout, the base would only tell the same story, and slowly.
  const failed = settings.checks.filter((_, index) => ['failed', 'no_tests'].includes(results[index]?.status ?? ''));
  let baseline = request.baseline ?? [];
  if (!request.baseline && base && failed.length > 0) {
    baseline = await withCopy(workspace, { folder, base, content: 'base', signal }, (copy) => runAll(copy, failed));
  }
  const atBase = ({ name, command }: CheckResult) =>
    baseline.find((old) => old.name === name && old.command === command);
  return [...results.map((result) => compareWithBase(result, atBase(result))), ...extra];
}
