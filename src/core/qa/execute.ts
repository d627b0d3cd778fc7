import { PLAN_FILE } from '../config/locations.ts';
import { readDifference } from '../git/difference.ts';
import type { Context } from '../context.ts';
import type { Venue } from './checks/run.ts';
import { type Checked, runChecks } from './checks/stage.ts';
import { Trial } from './checks/trial.ts';
import type { GatheredEvidence } from './evidence/gather.ts';
import type { Finding } from './finding.ts';
import { applyAllowances } from './guard/allow.ts';
import type { GuardReport } from './guard/guard.ts';
import { Reporters } from './ledger/reporters.ts';
import { Project } from './projects/project.ts';
import type { Proof } from './report.ts';
import type { ChangeRequest, GateRequest } from './request.ts';

/** All of the gate that runs the project's code: the checks and, if it is asked for, the evidence. */
export function execute(
  context: Context,
  request: ChangeRequest,
  guarded: GuardReport,
): Promise<Checked & Partial<GatheredEvidence>> {
  return withTrial(context, request, guarded.oldTests, async (trial) => {
    const ran = await runChecks(trial.venue, request, trial);
    const findings = applyAllowances(unexplained(ran.findings, guarded, request), request.settings.allow);
    const checked = { ...ran, findings };
    if (!request.prove) return checked;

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
export function executeAlone(context: Context, request: GateRequest): Promise<Checked> {
  return withVenue(context, request, (venue) => runChecks(venue, request, undefined));
}

export function withTrial<T>(
  context: Context,
  request: ChangeRequest,
  guardedTests: GuardReport['oldTests'],
  work: (trial: Trial) => Promise<T>,
): Promise<T> {
  return withVenue(context, request, async (venue) => {
    const difference = await readDifference(request.folder, request.base, [PLAN_FILE]);
    const trial = new Trial(venue, request, difference, guardedTests);
    try {
      return await work(trial);
    } finally {
      await trial.lab.remove();
    }
  });
}

async function withVenue<T>(
  { root, config }: Context,
  { folder, settings, signal, isSandboxed, policy, onEvent }: GateRequest,
  work: (venue: Venue) => Promise<T>,
): Promise<T> {
  const sandbox =
    isSandboxed || policy === 'sandbox'
      ? new (await import('../sandbox/sandbox.ts')).Sandbox(config, (message) =>
          onEvent?.({ type: 'warning', message }),
        )
      : undefined;
  const reporters = await Reporters.install();
  try {
    return await work({
      checkout: await Project.open(folder),
      root,
      reporters,
      sandbox,
      timeoutMs: settings.timeoutMs,
      signal,
    });
  } finally {
    await reporters.remove();
  }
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
