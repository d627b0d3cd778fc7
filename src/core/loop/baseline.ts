import { PROJECT_CONFIG } from '../config/locations.ts';
import { InputError } from '../errors.ts';
import { changedPaths } from '../git/trees.ts';
import type { CheckResult } from '../qa/checks/result.ts';
import { describeCheck } from '../qa/report.ts';
import { oneLine } from '../text/printable.ts';
import { listSome } from '../text/units.ts';
import { observing, SET_ASIDE, snapshot } from './files.ts';
import { callGate } from './gate.ts';
import type { Run } from './run.ts';

const BY_PRODUCTS_KEPT = 500;

/** A shell's complaint about a file in the project, which a task may be about to write. */
const LACKS_OWN_FILE = /(?:^|\s)[^\s/]+\/\S+: (?:not found|No such file)|sh: (?:0: |\S+: No such file)/m;

/** Runs the checks before any work, to tell an old failure from a new one, and what they write from what a worker does. */
export async function measureBaseline(run: Run): Promise<void> {
  const { state, root } = run;
  if (state.baseline) return;
  const { tree } = state.checkout;
  if (state.project.gate.checks.length === 0) {
    state.baseline = [];
    return;
  }
  const { checks } = await observing(run, root, tree, async () => {
    const change = { folder: root, worker: 1, base: tree, tree };
    const report = await callGate(run, change, { stages: ['checks'], baseline: [] });
    await noteByProducts(run, tree);
    return report;
  });
  checks.forEach(assertInstalled);
  state.baseline = checks;

  const failing = checks.filter(({ status }) => status !== 'passed');
  if (failing.length === 0) return;
  run.emit({ type: 'failing_at_start', checks: failing.map(({ name }) => name), reasons: failing.map(describeCheck) });
}

/** The failures that work may leave as they are. A check that can't start shows nothing, so it excuses nothing. */
export function excusable(baseline: readonly CheckResult[] = []): CheckResult[] {
  return baseline.filter(({ status }) => status !== 'missing');
}

function assertInstalled(check: CheckResult): void {
  if (check.status !== 'missing' || LACKS_OWN_FILE.test(check.output)) return;
  const said = oneLine(check.output.trim().split('\n').slice(-2).join(' '), 200);
  throw new InputError(
    `the check ${check.name} ${describeCheck(check)}${said && `: ${said}`}`,
    `Install it, or name other checks under qa.checks in ${PROJECT_CONFIG}.`,
  );
}

async function noteByProducts(run: Run, tree: string): Promise<void> {
  const written = await changedPaths(run.root, tree, await snapshot(run.root));
  run.state.by_products = written.slice(0, BY_PRODUCTS_KEPT);
  if (written.length > 0)
    run.warn(`the checks write ${listSome(written)}. That is undone each time, and kept under ${SET_ASIDE}`);
}
