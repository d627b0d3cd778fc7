import { changedPaths } from '../git/trees.ts';
import { describeCheck } from '../qa/report.ts';
import { listSome } from '../text/units.ts';
import { observing, SET_ASIDE, snapshot } from './files.ts';
import { callGate } from './gate.ts';
import type { Run } from './run.ts';

const BY_PRODUCTS_KEPT = 500;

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
  state.baseline = checks;

  const failing = checks.filter(({ status }) => status !== 'passed');
  if (failing.length === 0) return;
  run.emit({ type: 'failing_at_start', checks: failing.map(({ name }) => name), reasons: failing.map(describeCheck) });
}

async function noteByProducts(run: Run, tree: string): Promise<void> {
  const written = await changedPaths(run.root, tree, await snapshot(run.root));
  run.state.by_products = written.slice(0, BY_PRODUCTS_KEPT);
  if (written.length > 0)
    run.warn(`the checks write ${listSome(written)}. That is undone each time, and kept under ${SET_ASIDE}`);
}
