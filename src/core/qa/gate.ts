import { recordQaRun } from '../store/history/qa-runs.ts';
import type { Workspace } from '../workspace.ts';
import { runChecks } from './checks/stage.ts';
import type { GuardReport } from './guard/guard.ts';
import { optionally } from './optional.ts';
import { type GateReport, judge } from './report.ts';
import { type ChangeRequest, GATE_STAGES, type GateRequest } from './request.ts';
import { NoChecks } from './settings.ts';

type Evidence = Omit<GateReport, 'verdict' | 'regressed' | 'stages'>;

/** The one gate, which polaris-qa, the loop and the MCP tools all call. A reviewer's failure to answer is thrown. */
export async function runGate(workspace: Workspace, request: GateRequest): Promise<GateReport> {
  const { base, stages, settings, extraChecks = [], task = null } = request;
  if (stages.includes('checks') && settings.checks.length + extraChecks.length === 0) throw new NoChecks(workspace);

  const evidence = await (base === undefined
    ? examineFolder(workspace, request)
    : examineChange(workspace, { ...request, base }));
  const skipped = evidence.skipped.map(({ stage }) => stage);
  const ran = GATE_STAGES.filter((stage) => stages.includes(stage) && !skipped.includes(stage));
  const report = { ...judge(evidence), ...evidence, stages: ran };

  const reviewer = report.review?.agent ?? null;
  await optionally(request, 'this run is not in the history', () =>
    recordQaRun(workspace.history(), { ...report, task, reviewer }),
  );
  return report;
}

async function examineChange(workspace: Workspace, request: ChangeRequest): Promise<Evidence> {
  const { base, stages, prove } = request;
  const [wantsChecks, wantsGuard, wantsReview] = GATE_STAGES.map((stage) => stages.includes(stage));
  // A reviewer that is missing should not cost the time of the checks.
  const reviewer = wantsReview ? (await import('./review/reviewer.ts')).chooseReviewer(workspace, request) : undefined;

  // The guard goes first, so that it sees the tree before a check can write to it.
  const guarded = wantsGuard || prove || reviewer ? await guard(request) : { findings: [], newTests: [] };
  const checks = wantsChecks ? await runChecks(workspace, request) : [];
  const proved = prove
    ? await (await import('./prove/prove.ts')).proveTests(workspace, request, guarded.newTests)
    : undefined;
  const unproven = proved?.findings ?? [];
  const findings = [...(wantsGuard ? guarded.findings : []), ...unproven];
  const evidence = { base, skipped: [], checks, findings, proofs: proved?.proofs };
  if (!wantsReview) return evidence;

  const skip = (reason: string): Evidence => ({ ...evidence, skipped: [{ stage: 'review', reason }] });
  if (!reviewer) return skip('no agent is at hand');
  if (judge(evidence).verdict !== 'PASS') return skip('the change has already failed');
  const { runReview } = await import('./review/review.ts');
  const reviewed = await runReview(workspace, request, reviewer, [...guarded.findings, ...unproven]);
  if (!reviewed) return skip('nothing differs from the base');
  return { ...evidence, review: reviewed.review, findings: [...findings, ...reviewed.findings] };
}

/** Outside git there is no change to look at, but the checks can be run. */
async function examineFolder(workspace: Workspace, request: GateRequest): Promise<Evidence> {
  const skipped = request.stages
    .filter((stage) => stage !== 'checks')
    .map((stage) => ({ stage, reason: 'there is no git repository' }));
  return { base: undefined, skipped, checks: await runChecks(workspace, request), findings: [] };
}

async function guard({ folder, base, settings, signal, onEvent }: ChangeRequest): Promise<GuardReport> {
  onEvent?.({ type: 'guard' });
  const { runGuard } = await import('./guard/guard.ts');
  return runGuard({ folder, base, allow: settings.allow, signal });
}
