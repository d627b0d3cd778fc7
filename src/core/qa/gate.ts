import { recordQaRun } from '../store/history/qa-runs.ts';
import type { Context } from '../context.ts';
import { InstallFailed } from '../workspace/install-failed.ts';
import { type Candidate, withCandidate } from './candidate.ts';
import type { GuardReport } from './guard/guard.ts';
import { optionally } from './optional.ts';
import { type GateReport, judge } from './report.ts';
import { type ChangeRequest, GATE_STAGES, type GateRequest } from './request.ts';
import { NoChecks } from './settings.ts';

type Results = Omit<GateReport, 'verdict' | 'regressed' | 'stages'>;

/** The one gate, which polaris-qa, the loop and the MCP tools all call. A reviewer's failure to answer is thrown. */
export async function runGate(context: Context, request: GateRequest): Promise<GateReport> {
  const { base, stages, settings, extraChecks = [], task = null } = request;
  if (stages.includes('checks') && settings.checks.length + extraChecks.length === 0) throw new NoChecks(context);
  const results = await (base === undefined
    ? examineFolder(context, request)
    : examineCandidate(context, { ...request, base }));
  if (request.examStep) return { ...judge(results, request), ...results, stages: [] };
  const skipped = results.skipped.map(({ stage }) => stage);
  const ran = GATE_STAGES.filter((stage) => stages.includes(stage) && !skipped.includes(stage));
  const report = { ...judge(results, request), ...results, stages: ran };
  const reviewer = report.review?.agent ?? null;
  await optionally(request, 'this run is not in the history', () =>
    recordQaRun(context.history(), { ...report, task, reviewer }),
  );
  return report;
}

async function examineCandidate(context: Context, request: ChangeRequest): Promise<Results> {
  try {
    return await withCandidate(context, request, (candidate) => examineChange(context, request, candidate));
  } catch (error) {
    if (!(error instanceof InstallFailed)) throw error;
    const { command, code, output } = error;
    const failed = { name: 'install', command, exitCode: code, durationMs: 0, output, failures: [], fingerprint: '' };
    return { base: request.base, skipped: [], findings: [], gaps: [], checks: [{ ...failed, status: 'failed' }] };
  }
}

async function examineChange(context: Context, request: ChangeRequest, candidate: Candidate): Promise<Results> {
  const { base, stages, prove, examStep } = request;
  if (examStep) {
    const { ExamSteps } = await import('./exam/steps.ts');
    const sitting = await new ExamSteps(context, request, candidate).take(examStep);
    return { base, skipped: [], checks: [], findings: [], gaps: [], sitting };
  }
  const [wantsChecks, wantsGuard, wantsReview] = GATE_STAGES.map((stage) => stages.includes(stage));
  // A reviewer that is missing should not cost the time of the checks.
  const reviewer = wantsReview ? (await import('./review/reviewer.ts')).chooseReviewer(context, request) : undefined;
  if (request.wantsExam) (await import('./review/reviewer.ts')).chooseAgent(context, request, 'exam');
  // The guard goes first, so that it sees the tree before a check can write to it.
  const guarded = wantsGuard || prove || reviewer ? await guard(request, candidate) : NOTHING_GUARDED;
  const { guardFindings = guarded.findings, ...ran } =
    wantsChecks || prove
      ? await (await import('./execute.ts')).execute(context, request, candidate, guarded)
      : NOTHING_RUN;
  const findings = [...(wantsGuard ? guardFindings : []), ...ran.findings];
  const results = {
    ...ran,
    base,
    findings,
    ...(await withExamIfWanted(context, request, candidate, ran)),
    gaps: [...ran.gaps, ...(wantsGuard ? guarded.gaps : [])],
  };
  if (!wantsReview) return results;

  const skip = (reason: string): Results => ({
    ...results,
    skipped: [...results.skipped, { stage: 'review', reason }],
  });
  if (!reviewer) return skip('no agent is at hand');
  const { verdict } = judge(results, request);
  if (verdict !== 'PASS')
    return skip(verdict === 'FAIL' ? 'the change has already failed' : 'the base could not be run');
  const { runReview } = await import('./review/review.ts');
  const reviewed = await runReview(
    context,
    request,
    candidate,
    reviewer,
    [...guardFindings, ...ran.findings],
    results.evidence,
  );
  if (!reviewed) return skip('nothing differs from the base');
  return { ...results, review: reviewed.review, findings: [...findings, ...reviewed.findings] };
}

async function withExamIfWanted(
  context: Context,
  request: ChangeRequest,
  candidate: Candidate,
  { evidence, obstacleToExam: reason }: Pick<Results, 'evidence' | 'obstacleToExam'>,
): Promise<Pick<Results, 'evidence' | 'skipped'>> {
  if (!request.wantsExam || !evidence) return { evidence, skipped: [] };
  if (reason) return { evidence, skipped: [{ stage: 'exam', reason }] };
  const { examine } = await import('./exam/steps.ts');
  return { evidence: await examine(context, request, candidate, evidence), skipped: [] };
}

/** Outside git there is no change to look at, but the checks can be run. */
async function examineFolder(context: Context, request: GateRequest): Promise<Results> {
  const skipped = request.stages
    .filter((stage) => stage !== 'checks')
    .map((stage) => ({ stage, reason: 'there is no git repository' }));
  const { checks, findings, gaps } = await (await import('./execute.ts')).executeAlone(context, request);
  return { base: undefined, skipped, checks, findings, gaps };
}

const NOTHING_RUN = { checks: [], findings: [], gaps: [], guardFindings: undefined, evidence: undefined };
const NOTHING_GUARDED: GuardReport = { findings: [], newTests: [], gaps: [], files: [] };

async function guard(
  { settings, signal, onEvent }: ChangeRequest,
  { change, ignored }: Candidate,
): Promise<GuardReport> {
  onEvent?.({ type: 'guard' });
  const { runGuard } = await import('./guard/guard.ts');
  return runGuard({ change, ignored, allow: settings.allow, signal });
}
