import { formatCount } from '../../text/units.ts';
import type { Workspace } from '../../workspace.ts';
import { checkEnvironment } from '../checks/environment.ts';
import { Project } from '../checks/project.ts';
import type { CheckResult } from '../checks/result.ts';
import { runCheck } from '../checks/run.ts';
import { withCopy } from '../copy/copy.ts';
import type { Finding } from '../finding.ts';
import type { NewTest } from '../guard/guard.ts';
import type { Proof } from '../report.ts';
import type { ChangeRequest } from '../request.ts';
import { commandFor } from './commands.ts';
import { overlayTests } from './overlay.ts';

const MAX_TESTS = 100;

const STATUSES: Record<CheckResult['status'], Proof['status']> = {
  passed: 'passes_at_base',
  failed: 'fails_at_base',
  timed_out: 'not_run',
  missing: 'not_run',
  no_tests: 'not_run',
};

/** Runs each new test against the base's code. One that passes there says nothing about the change. */
export async function proveTests(
  workspace: Workspace,
  request: ChangeRequest,
  tests: readonly NewTest[],
): Promise<{ proofs: Proof[]; findings: Finding[] }> {
  if (tests.length > MAX_TESTS) {
    request.onEvent?.({
      type: 'warning',
      message: `only the first ${MAX_TESTS} of ${formatCount(tests.length)} new tests are run against the base`,
    });
  }
  const statuses = tests.length > 0 ? await runAtBase(workspace, request, tests.slice(0, MAX_TESTS)) : [];
  const proofs = tests.map(({ path, line, name }, index) => ({
    path,
    line,
    name,
    status: statuses[index] ?? 'not_run',
  }));
  return { proofs, findings: proofs.filter(({ status }) => status === 'passes_at_base').map(toFinding) };
}

function runAtBase(
  workspace: Workspace,
  request: ChangeRequest,
  tests: readonly NewTest[],
): Promise<Proof['status'][]> {
  const { folder, base, settings, signal, onEvent } = request;
  return withCopy(workspace, { folder, base, content: 'base', signal }, async (copy) => {
    await overlayTests(folder, base, copy);
    const [changed, old] = await Promise.all([Project.open(folder), Project.open(copy)]);
    const bench = { project: old, env: checkEnvironment(old, workspace.root), timeoutMs: settings.timeoutMs, signal };
    const statuses: Proof['status'][] = [];
    for (const test of tests) {
      onEvent?.({ type: 'prove', test: test.name });
      const command = commandFor(test, changed);
      statuses.push(command ? STATUSES[(await runCheck({ name: test.name, command }, bench)).status] : 'not_run');
    }
    return statuses;
  });
}

function toFinding({ path, line, name }: Proof): Finding {
  const message = `The new test "${name}" passes against the base's code too, so it does not prove this change.`;
  return { rule: 'test-passes-at-base', severity: 'warning', path, line, message, test: name };
}
