import { git, resolveCommit } from '../../git/git.ts';
import type { Workspace } from '../../workspace.ts';
import { withCopy } from '../copy/copy.ts';
import { optionally } from '../optional.ts';
import type { GateRequest } from '../request.ts';
import type { Check } from '../settings.ts';
import { compareWithBase } from './compare.ts';
import { checkEnvironment } from './environment.ts';
import { Project } from './project.ts';
import type { CheckResult } from './result.ts';
import { runCheck } from './run.ts';
import { hideToolFolders } from './tool-folders.ts';

/** Runs every check, and says of each one that fails how it did at the base. */
export async function runChecks(workspace: Workspace, request: GateRequest): Promise<CheckResult[]> {
  const { folder, settings, extraChecks = [] } = request;
  const checks = [...settings.checks, ...extraChecks.map((command) => ({ name: command, command }))];
  const results = await runIn(folder, checks, workspace, request);
  // A task's own check is expected to fail until the task is done, so the base is no excuse for it.
  const extra = results.splice(settings.checks.length);

  const baseline = request.baseline ?? (await resultsAtBase(results, workspace, request));
  const atBase = ({ name, command }: CheckResult) =>
    baseline?.find((old) => old.name === name && old.command === command);
  return [...results.map((result) => compareWithBase(result, atBase(result))), ...extra];
}

async function runIn(
  folder: string,
  checks: readonly Check[],
  { root }: Workspace,
  request: GateRequest,
): Promise<CheckResult[]> {
  const { settings, signal, onEvent } = request;
  const project = await Project.open(folder);
  const bench = { project, env: checkEnvironment(project, root), timeoutMs: settings.timeoutMs, signal };
  const results: CheckResult[] = [];
  try {
    for (const check of checks) {
      onEvent?.({ type: 'check', name: check.name, atBase: folder !== request.folder });
      results.push(await runCheck(check, bench));
    }
  } finally {
    await hideToolFolders(folder, project.files);
  }
  return results;
}

async function resultsAtBase(
  results: CheckResult[],
  workspace: Workspace,
  request: GateRequest,
): Promise<CheckResult[] | undefined> {
  const { folder, base, settings, signal } = request;
  // Of a missing tool or a timeout, the base would only tell the same story, and slowly.
  const failed = results.filter(({ status }) => status === 'failed' || status === 'no_tests');
  if (base === undefined || failed.length === 0) return undefined;

  const checks = settings.checks.filter((check) => failed.some(({ name }) => name === check.name));
  return optionally(request, 'the checks could not be run at the base', async () => {
    if (await isUnchanged(folder, base)) return failed;
    return withCopy(workspace, { folder, base, content: 'base', signal }, (copy) =>
      runIn(copy, checks, workspace, request),
    );
  });
}

async function isUnchanged(folder: string, base: string): Promise<boolean> {
  if ((await resolveCommit(folder, 'HEAD')) !== base) return false;
  return (await git(folder, ['status', '--porcelain', '--untracked-files=normal'])) === '';
}
