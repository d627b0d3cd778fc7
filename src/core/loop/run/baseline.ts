import { PLAN_FILE, PROJECT_CONFIG, STATE_FOLDER } from '../../config/locations.ts';
import { InputError } from '../../errors.ts';
import { listIgnored, uncommittedPaths } from '../../git/repository.ts';
import { listTree } from '../../git/trees.ts';
import { type CheckResult, hasFailed, withoutLedger } from '../../qa/checks/result.ts';
import { assertNotWatching } from '../../qa/checks/watch-mode.ts';
import { withStatus } from '../../qa/ledger/ledger.ts';
import { Project } from '../../qa/projects/project.ts';
import { describeCheck, type GateReport } from '../../qa/report.ts';
import { isSecretFile } from '../../secrets/names.ts';
import { matchesAny } from '../../text/glob.ts';
import { isWithin } from '../../text/paths.ts';
import { oneLine, shellWord } from '../../text/printable.ts';
import { listSome, plural } from '../../text/units.ts';
import { INCLUDE_FILE, isBuildOutput, isSmall } from '../../workspace/inventory.ts';
import { callGate } from '../gate/call.ts';
import { acceptedFiles } from './job.ts';
import type { Run } from './run.ts';

const BY_PRODUCTS_KEPT = 500;

/** A shell's complaint about a file in the project, which a task may be about to write. */
const LACKS_OWN_FILE = /(?:^|\s)[^\s/]+\/\S+: (?:not found|No such file)|sh: (?:0: |\S+: No such file)/m;

/**
 * Runs the checks before any work, to tell an old failure from a new one, and what they write from what a worker does.
 * What a workspace lacks is found here, so that no agent is paid to find it.
 */
export async function measureBaseline(run: Run): Promise<void> {
  const { checks } = run.state.project.gate;
  if (checks.length === 0) return;
  const files = acceptedFiles(run);
  assertNotWatching(new Project(run.root, []), checks);
  const runChecks = (ignored?: readonly string[]) =>
    run.withHost((host) =>
      callGate({ run, host, worker: 1, signal: run.signal }, { ...files, ignored }, { stages: ['checks'] }),
    );

  const report = await runChecks();
  await (run.launcher ? assertSetUp(run, report) : assertLacksNothing(run, report, runChecks));
  for (const check of report.checks) await assertRunnable(run, check);
  run.store.update((state) => {
    if (state.checkout.tree === files.tree) state.baseline = report.checks.map(withoutLedger);
    state.by_products = [...new Set([...(state.by_products ?? []), ...(report.written ?? [])])].slice(
      0,
      BY_PRODUCTS_KEPT,
    );
  });

  for (const { kind, message } of report.gaps) if (kind === 'project-unchecked') run.warnOnce(message);
  const failing = report.checks.filter(hasFailed);
  if (failing.length === 0) return;
  run.emit({ type: 'failing_at_start', checks: failing.map(({ name }) => name), reasons: failing.map(howItDid) });
}

function howItDid(check: CheckResult): string {
  const skipped = withStatus(check.ledger, 'skipped').length;
  return check.status === 'passed' && skipped > 0
    ? `skipped ${plural(skipped, 'test')}`
    : describeCheck({ ...check, atBase: undefined });
}

/** The first check of `report` that passes, or that passes or runs more tests, in `other`. */
function doneBetter(report: Pick<GateReport, 'checks'>, other: Pick<GateReport, 'checks'>): CheckResult | undefined {
  const scores = ({ status, ledger }: CheckResult) => [
    Number(status === 'passed'),
    withStatus(ledger, 'passed').length,
    (ledger?.tests ?? []).filter((test) => test.name && test.status !== 'skipped').length,
  ];
  const isBetter = (check: CheckResult, than: CheckResult) =>
    scores(check).some((score, index) => score > (scores(than)[index] ?? 0));
  return (
    report.checks.find((check) => other.checks.some((each) => each.name === check.name && isBetter(each, check))) ??
    other.checks.find(({ name }) => !report.checks.some((check) => check.name === name))
  );
}

async function assertLacksNothing(
  run: Run,
  report: GateReport,
  runChecks: (ignored: readonly string[]) => Promise<GateReport>,
): Promise<void> {
  const isWhole = ({ status, ledger }: CheckResult) =>
    status === 'passed' && withStatus(ledger, 'skipped').length === 0;
  if (report.checks.every(isWhole)) return;
  const [{ included, declined, others }, secrets] = await Promise.all([
    run.pool.origin.inventory(),
    run.context.secrets(),
  ]);
  const unlisted = secrets.files.filter((path) => ![...included, ...others].some((entry) => isWithin(entry, path)));
  let suspects = [...others, ...unlisted]
    .filter((path) => !matchesAny(declined, path) && isSmall(run.root, path))
    .sort((a, b) => Number(isSecretFile(b)) - Number(isSecretFile(a)));
  const helps = async (some: readonly string[]) => doneBetter(report, await runChecks([...included, ...some]));
  const check = suspects.length > 0 && (await helps(suspects));
  // A flaky test does better with nothing at all.
  if (!check || (await helps([]))) return;

  while (suspects.length > 1) {
    const [first, second] = [suspects.slice(0, suspects.length / 2), suspects.slice(suspects.length / 2)];
    const half = (await helps(first)) ? first : (await helps(second)) ? second : undefined;
    if (!half) break;
    suspects = half;
  }
  const line = `printf '%s\\n' ${suspects.map(shellWord).join(' ')} >> ${INCLUDE_FILE}`;
  const advice = [
    `To give every workspace a copy: ${suspects.length > 1 ? line : `echo ${shellWord(suspects.join())} >> ${INCLUDE_FILE}`}`,
    suspects.some(isBuildOutput) && 'A copy of a build goes stale, so it is better to have a check build it first.',
    suspects.some((path) => unlisted.includes(path)) &&
      'Only what git ignores is copied, so name it in .gitignore too.',
    'To do without it, write that line with a ! before it.',
  ];
  throw new InputError(
    `in a workspace ${check.name} ${howItDid(check)}, for want of ${listSome(suspects, 10)}`,
    advice.filter(Boolean).join('\n'),
  );
}

/** Nothing that git ignores goes through a launcher, so there a failure is put down to that. */
async function assertSetUp({ root, state }: Run, report: GateReport): Promise<void> {
  const check = report.checks.find(({ status }) => status !== 'passed');
  if (!check || state.project.setup !== undefined) return;
  const lacking = (await listIgnored(root)).filter((path) => path !== PLAN_FILE && !isWithin(STATE_FOLDER, path));
  if (lacking.length === 0) return;
  throw new InputError(
    `on the far side ${check.name} ${howItDid(check)}, perhaps for want of ${listSome(lacking)}`,
    `Set worktree.setup in ${PROJECT_CONFIG} to what installs the dependencies, such as npm ci. If it needs nothing, set that to "true".`,
  );
}

async function assertRunnable({ root, objects, state }: Run, check: CheckResult): Promise<void> {
  if (check.denial) throw new InputError(`the check ${check.name} can't pass: ${check.denial}`);
  if (check.status === 'passed' || (check.status !== 'missing' && !LACKS_OWN_FILE.test(check.output))) return;
  const said = oneLine(check.output.trim().split('\n').slice(-2).join(' '), 200);
  const fault = `the check ${check.name} ${describeCheck({ ...check, atBase: undefined })}${said && `: ${said}`}`;
  if (!LACKS_OWN_FILE.test(check.output))
    throw new InputError(fault, `Install it, or name other checks under qa.checks in ${PROJECT_CONFIG}.`);
  const committed = await listTree(objects, state.checkout.tree);
  const uncommitted = (await uncommittedPaths(root)).filter((path) => !committed.has(path) && said.includes(path));
  if (uncommitted.length > 0)
    throw new InputError(fault, `The loop starts from HEAD, so commit ${listSome(uncommitted)} first.`);
}
