import { asExpected } from '../errors.ts';
import { recordQaRun } from '../store/history/qa-runs.ts';
import type { Workspace } from '../workspace.ts';
import { runChecks } from './checks/stage.ts';
import type { GuardReport } from './guard/guard.ts';
import { type GateReport, judge } from './report.ts';
import { type ChangeRequest, GATE_STAGES, type GateRequest } from './request.ts';
import { NoChecks } from './settings.ts';

type Evidence = Omit<GateReport, 'verdict' | 'regressed' | 'stages'>;

/** The one gate, which polaris-qa, the loop and the MCP tools all call. A reviewer's failure to answer is thrown. */
export async function runGate(workspace: Workspace, request: GateRequest): Promise<GateReport> {
  const { base, stages, settings, extraChecks = [] } = request;
  if (stages.includes('checks') && settings.checks.length + extraChecks.length === 0) throw new NoChecks();
  const change = base === undefined ? undefined : { ...request, base };
  const skipped = change
    ? []
    : stages.filter((stage) => stage !== 'checks').map((stage) => ({ stage, reason: 'there is no git repository' }));

  // The guard goes first, so that it sees the tree before a check can write to it.
  const guarded = change && (stages.includes('guard') || request.prove) ? await guard(change) : undefined;
  const checks = stages.includes('checks') ? await runChecks(workspace, request) : [];
  let evidence: Evidence = {
    base,
    skipped,
    checks,
    findings: stages.includes('guard') ? (guarded?.findings ?? []) : [],
  };
  if (change && guarded && request.prove) evidence = await addProofs(workspace, change, guarded, evidence);
  if (change && stages.includes('review')) evidence = await addReview(workspace, change, evidence);

  const ran = GATE_STAGES.filter(
    (stage) => stages.includes(stage) && !evidence.skipped.some((skip) => skip.stage === stage),
  );
  const report = { ...judge(evidence), ...evidence, stages: ran };
  remember(workspace, request, report);
  return report;
}

async function guard({ folder, base, settings, signal, onEvent }: ChangeRequest): Promise<GuardReport> {
  onEvent?.({ type: 'guard' });
  const { runGuard } = await import('./guard/guard.ts');
  return runGuard({ folder, base, allow: settings.allow, signal });
}

async function addProofs(
  workspace: Workspace,
  request: ChangeRequest,
  { newTests }: GuardReport,
  evidence: Evidence,
): Promise<Evidence> {
  const { proveTests } = await import('./prove/prove.ts');
  const { proofs, findings } = await proveTests(workspace, request, newTests);
  return { ...evidence, proofs, findings: [...evidence.findings, ...findings] };
}

async function addReview(workspace: Workspace, request: ChangeRequest, evidence: Evidence): Promise<Evidence> {
  const skip = (reason: string): Evidence => ({ ...evidence, skipped: [{ stage: 'review', reason }] });
  if (judge(evidence).verdict !== 'PASS') return skip('the change has already failed');
  const { runReview } = await import('./review/review.ts');
  const outcome = await runReview(workspace, request, evidence.findings);
  if ('skipped' in outcome) return skip(outcome.skipped);
  return { ...evidence, review: outcome.review, findings: [...evidence.findings, ...outcome.findings] };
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
