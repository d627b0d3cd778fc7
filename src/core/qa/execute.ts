import type { Context } from '../context.ts';
import { summariseDiff } from '../git/trees.ts';
import { type Candidate, sandboxFor } from './candidate.ts';
import type { Venue } from './checks/run.ts';
import { type Checked, runChecks } from './checks/stage.ts';
import { Trial } from './checks/trial.ts';
import type { GatheredEvidence } from './evidence/gather.ts';
import type { Finding } from './finding.ts';
import { applyAllowances } from './guard/allow.ts';
import type { GuardReport } from './guard/guard.ts';
import { Reporters } from './ledger/reporters.ts';
import { Project } from './projects/project.ts';
import type { GateReport, Proof } from './report.ts';
import type { ChangeRequest, GateRequest } from './request.ts';

/** All of the gate that runs the project's code: the checks and, if it is asked for, the evidence. */
export function execute(
  context: Context,
  request: ChangeRequest,
  candidate: Candidate,
  guarded: GuardReport,
): Promise<Checked & Partial<GatheredEvidence> & Pick<GateReport, 'written'>> {
  return withTrial(context, request, candidate, guarded.oldTests, async (trial) => {
    const ran = await runChecks(trial.venue, request, trial);
    const findings = applyAllowances(unexplained(ran.findings, guarded, request), request.settings.allow);
    const checked = { ...ran, findings };
    if (!request.prove) return { ...checked, written: await writtenBy(candidate) };

    const { gatherEvidence } = await import('./evidence/gather.ts');
    const { evidence, proofs } = await gatherEvidence(trial, {
      ...checked,
      findings: [...guarded.findings, ...findings],
      guarded,
    });
    const idle = request.wantsProofs ? proofs.filter(({ status }) => status === 'passes_at_base').map(toFinding) : [];
    // The checks were run only for the evidence, unless they were asked for.
    const shown = request.stages.includes('checks') ? checked : { checks: [], findings: [], gaps: [] };
    return {
      ...shown,
      findings: [...shown.findings, ...idle],
      evidence,
      proofs: request.wantsProofs ? proofs : undefined,
    };
  });
}

/** The checks, where there is no base to compare with. */
export async function executeAlone(context: Context, request: GateRequest): Promise<Checked> {
  const place = { checkout: await Project.open(context.root), sandbox: await sandboxFor(context, request) };
  return withVenue(context, request, place, (venue) => runChecks(venue, request, undefined));
}

export async function withTrial<T>(
  context: Context,
  request: ChangeRequest,
  candidate: Candidate,
  guardedTests: GuardReport['oldTests'],
  work: (trial: Trial) => Promise<T>,
): Promise<T> {
  const { change, workspace, sandbox } = candidate;
  const checkout = new Project(change.folder ?? context.root, change.pathsAfter);
  return withVenue(
    context,
    request,
    { checkout, workspace, sandbox, crowd: request.submitted?.pool.crowd },
    async (venue) => {
      const trial = new Trial(context, venue, request, candidate, guardedTests);
      try {
        return await work(trial);
      } finally {
        await trial.close();
      }
    },
  );
}

async function withVenue<T>(
  context: Context,
  { settings, signal }: GateRequest,
  place: Pick<Venue, 'checkout' | 'workspace' | 'sandbox' | 'crowd'>,
  work: (venue: Venue) => Promise<T>,
): Promise<T> {
  const [reporters, secrets] = await Promise.all([Reporters.install(), context.secrets()]);
  try {
    return await work({ ...place, root: context.root, reporters, secrets, timeoutMs: settings.timeoutMs, signal });
  } finally {
    await reporters.remove();
  }
}

async function writtenBy({ change, workspace }: Candidate): Promise<string[] | undefined> {
  if (!workspace || change.paths.length > 0) return undefined;
  const { tree } = await workspace.snapshot();
  return tree === change.tree ? [] : (await summariseDiff(change.repository, change.tree, tree)).paths;
}

/** A test that no longer runs is not reported again if the guard has named the cause, which a person may have allowed. */
function unexplained(findings: readonly Finding[], guarded: GuardReport, { settings }: GateRequest): Finding[] {
  const isWide = [...guarded.findings, ...settings.allow].some(
    ({ rule }) => rule === 'gate-loosened' || rule === 'test-focused',
  );
  const isNamed = (path: string) =>
    guarded.findings.some((found) => found.path === path && /^test-|^run-/.test(found.rule));
  return findings.filter((found) => found.rule === 'test-flaky' || !(isWide || isNamed(found.path)));
}

function toFinding({ path, line, name }: Proof): Finding {
  const message = `The new test "${name}" passes against the base's code too, so it does not prove this change.`;
  return { rule: 'test-passes-at-base', severity: 'warning', path, line, message, test: name };
}
