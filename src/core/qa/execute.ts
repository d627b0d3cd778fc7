import type { Context } from '../context.ts';
import { summariseDiff } from '../git/trees.ts';
import { type Candidate, sandboxFor } from './candidate.ts';
import { narrowed } from './checks/narrow.ts';
import type { Place } from './checks/run.ts';
import { type Checked, runChecks } from './checks/stage.ts';
import { ChangeRunner } from './checks/change-runner.ts';
import type { GatheredEvidence } from './evidence/gather.ts';
import { screenForExam } from './exam/scope.ts';
import type { Finding } from './finding.ts';
import type { GuardReport } from './guard/guard.ts';
import { Reporters } from './ledger/reporters.ts';
import { Project } from './projects/project.ts';
import type { GateReport, Proof } from './report.ts';
import type { ChangeRequest, GateRequest } from './request.ts';

/** All of the gate that runs the project's code: the checks and, if it is asked for, the evidence. */
export async function execute(
  context: Context,
  asked: ChangeRequest,
  candidate: Candidate,
  guarded: GuardReport,
): Promise<
  Checked & { guardFindings: Finding[] } & Partial<GatheredEvidence> & Pick<GateReport, 'written' | 'obstacleToExam'>
> {
  const { request, gaps } = await narrowed(asked, candidate.change);
  return withRunner(context, request, candidate, async (runner) => {
    const { guardFindings, ...checked } = await runChecks(runner.place, request, runner, {
      guard: guarded,
      isApart: async (check, now, tests) =>
        (await import('./evidence/apart.ts')).runsNoneOfChange(runner, { check, now, isOwn: false }, tests),
    });
    checked.gaps.push(...gaps);
    if (!request.prove) return { ...checked, guardFindings, written: await writtenBy(candidate) };

    const { gatherEvidence } = await import('./evidence/gather.ts');
    const { evidence, proofs } = await gatherEvidence(runner, {
      ...checked,
      findings: [...guardFindings, ...checked.findings],
      guarded,
    });
    const idle = request.wantsProofs ? proofs.filter(({ status }) => status === 'passes_at_base').map(toFinding) : [];
    // The checks were run only for the evidence, unless they were asked for.
    const shown = request.stages.includes('checks') ? checked : { checks: [], findings: [], gaps: [] };
    return {
      ...shown,
      guardFindings,
      findings: [...shown.findings, ...idle],
      ...(request.wantsExam || request.precedesExam
        ? await screenForExam(runner, checked.checks, evidence)
        : { evidence }),
      proofs: request.wantsProofs ? proofs : undefined,
    };
  });
}

/** The checks, where there is no base to compare with. */
export async function executeAlone(context: Context, request: GateRequest): Promise<Checked> {
  const where = { checkout: await Project.open(context.root), sandbox: await sandboxFor(context, request) };
  return withPlace(context, request, where, (place) => runChecks(place, request, undefined));
}

export async function withRunner<T>(
  context: Context,
  request: ChangeRequest,
  candidate: Candidate,
  work: (runner: ChangeRunner) => Promise<T>,
): Promise<T> {
  const { change, workspace, sandbox } = candidate;
  const checkout = new Project(change.folder ?? context.root, change.pathsAfter);
  return withPlace(
    context,
    request,
    { checkout, workspace, held: change, sandbox, crowd: request.submitted?.pool.crowd },
    async (place) => {
      const runner = new ChangeRunner(context, place, request, candidate);
      try {
        return await work(runner);
      } finally {
        await runner.close();
      }
    },
  );
}

async function withPlace<T>(
  context: Context,
  { settings, signal, onEvent }: GateRequest,
  where: Pick<Place, 'checkout' | 'workspace' | 'held' | 'sandbox' | 'crowd'>,
  work: (place: Place) => Promise<T>,
): Promise<T> {
  const [reporters, secrets] = await Promise.all([Reporters.install(), context.secrets()]);
  const onProgress = (tests: number) => onEvent?.({ type: 'tested', tests });
  try {
    return await work({
      ...where,
      root: context.root,
      reporters,
      secrets,
      timeoutMs: settings.timeoutMs,
      signal,
      onProgress,
    });
  } finally {
    await reporters.remove();
  }
}

async function writtenBy({ change, workspace }: Candidate): Promise<string[] | undefined> {
  if (!workspace || change.paths.length > 0) return undefined;
  const { tree } = await workspace.snapshot();
  return tree === change.tree ? [] : (await summariseDiff(change.repository, change.tree, tree)).paths;
}

function toFinding({ path, line, name }: Proof): Finding {
  const message = `The new test "${name}" passes against the base's code too, so it does not prove this change.`;
  return { rule: 'test-passes-at-base', severity: 'warning', path, line, message, test: name };
}
