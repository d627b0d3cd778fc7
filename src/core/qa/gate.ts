import { asExpected, InputError } from '../errors.ts';
import { recordQaRun } from '../store/history/qa-runs.ts';
import type { Workspace } from '../workspace.ts';
import { runChecks } from './checks/stage.ts';
import { type GateReport, judge } from './report.ts';
import { GATE_STAGES, type GateRequest } from './request.ts';
import { NoChecks } from './settings.ts';

/** The one gate, which polaris-qa, the loop and the MCP tools all call. A reviewer's failure to answer is thrown. */
export async function runGate(workspace: Workspace, request: GateRequest): Promise<GateReport> {
  const { folder, base, settings, signal, onEvent } = request;
  const stages = new Set(request.stages);
  if (stages.has('checks') && settings.checks.length === 0 && !request.extraChecks?.length) throw new NoChecks();
  const found: Omit<GateReport, 'verdict' | 'regressed' | 'stages'> = { base, skipped: [], checks: [], findings: [] };

  // The guard goes first, so that it sees the tree before a check can write to it.
  if (stages.has('guard')) {
    onEvent?.({ type: 'guard' });
    const { runGuard } = await import('./guard/guard.ts');
    const { findings } = await runGuard({ folder, base: required(base), allow: settings.allow, signal });
    found.findings.push(...findings);
  }
  if (stages.has('checks')) found.checks = await runChecks(workspace, request);

  for (const { stage } of found.skipped) stages.delete(stage);
  const report = { ...judge(found), ...found, stages: GATE_STAGES.filter((stage) => stages.has(stage)) };
  remember(workspace, request, report);
  return report;
}

function required(base: string | undefined): string {
  if (base) return base;
  throw new InputError('the guard and the review need a git repository', 'Run git init, or only the checks.');
}

/** A verdict stands even where it can't be kept, as in a read-only checkout. */
function remember(workspace: Workspace, { task, onEvent }: GateRequest, report: GateReport): void {
  try {
    recordQaRun(workspace.history(), { ...report, task: task ?? null, reviewer: report.review?.agent ?? null });
  } catch (error) {
    const expected = asExpected(error);
    if (!expected) throw error;
    onEvent?.({ type: 'warning', message: `this run is not in the history: ${expected.message}` });
  }
}
