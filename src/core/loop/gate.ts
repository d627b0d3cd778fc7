import { commitTree } from '../git/trees.ts';
import { formatRoute } from '../models/route.ts';
import { TurnTimeout } from '../models/types.ts';
import { runGate } from '../qa/gate.ts';
import { checksToMend, describeCheck, describeReview, type GateReport } from '../qa/report.ts';
import type { GateEvent, GateRequest } from '../qa/request.ts';
import { stageChooser, withAnAgent } from './call.ts';
import { observing } from './files.ts';
import type { Run } from './run.ts';
import type { TurnLog } from './turn-log.ts';

/** A change to be judged: the files in `folder`, which are `tree`, against the tree `base`. */
export interface Change {
  folder: string;
  worker: number;
  base: string;
  tree: string;
}

type Demands = Pick<GateRequest, 'stages' | 'extraChecks' | 'baseline' | 'task' | 'reviewer'>;

/** Runs the gate, and undoes whatever its checks wrote. */
export function gate(run: Run, change: Change, demands: Demands, log?: TurnLog): Promise<GateReport> {
  return observing(run, change.folder, change.tree, () => callGate(run, change, demands, log));
}

/** The gate that polaris-qa runs, with the settings that were fixed before any worker ran. */
export async function callGate(run: Run, change: Change, demands: Demands, log?: TurnLog): Promise<GateReport> {
  const { folder, worker } = change;
  const settings = run.state.project.gate;
  // A plan's tasks may bring the only checks that there are.
  const hasChecks = settings.checks.length > 0 || Boolean(demands.extraChecks?.length);
  const onEvent = (event: GateEvent) => {
    if (event.type === 'check') run.emit({ type: 'step', worker, step: `check: ${event.name}` });
    else if (event.type === 'guard' || event.type === 'prove') run.emit({ type: 'step', worker, step: event.type });
    else if (event.type === 'review') log?.begin(demands.task ?? '');
    else if (log) log.onEvent(event);
    else if (event.type === 'warning') run.warn(event.message);
  };
  return runGate(run.workspace, {
    ...demands,
    ...run.turnLimits,
    stages: demands.stages.filter((stage) => hasChecks || stage !== 'checks'),
    folder,
    base: await commitTree(run.root, change.base, run.state.checkout.commit),
    settings,
    policy: run.options.policy,
    signal: run.signal,
    onEvent,
  });
}

export interface ReviewRequest extends Omit<Demands, 'reviewer'> {
  subject: string;
  /** Whose work it is. Another agent is preferred as the reviewer. */
  authors: readonly string[];
}

/** The gate with its review. A reviewer that runs out of time is asked once more. */
export async function gateWithReview(
  run: Run,
  change: Change,
  { subject, authors, ...demands }: ReviewRequest,
): Promise<GateReport> {
  const ask = () =>
    withAnAgent(run, {
      stage: 'review',
      subject,
      worker: change.worker,
      choose: stageChooser(run, 'review', authors),
      async make({ route }, log) {
        const report = await gate(run, change, { ...demands, reviewer: formatRoute(route) }, log);
        log.conclude(report.review?.verdict === 'PASS', report.review?.verdict ?? 'no verdict');
        return report;
      },
    });
  return ask().catch((error: unknown) => {
    if (!(error instanceof TurnTimeout)) throw error;
    run.warn(error.message);
    return ask();
  });
}

/** The first thing that is wrong, in a few words. */
export function headline(report: GateReport): string {
  const { findings, review } = report;
  const finding = findings.find(({ severity, rule }) => severity === 'error' && rule !== 'review');
  if (finding) return `the guard found ${finding.rule} in ${finding.path}`;
  const [check] = checksToMend(report);
  if (check) return `${check.name} ${describeCheck({ ...check, atBase: undefined })}`;
  return review ? `the reviewer ${describeReview(review)}` : 'there was no review';
}
