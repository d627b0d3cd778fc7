import type { Files, GateDemands } from '../../launch/host.ts';
import { formatRoute } from '../../models/route.ts';
import { TurnTimeout } from '../../models/types.ts';
import { stageOf } from '../../qa/exam/exam.ts';
import type { Allowance } from '../../qa/guard/allow.ts';
import type { GateReport } from '../../qa/report.ts';
import type { GateEvent } from '../../qa/request.ts';
import type { Worker } from '../run/job.ts';
import type { TurnLog } from '../turn/turn-log.ts';
import { stageChooser, withAnAgent } from '../turn/with-agent.ts';
import type { Gate } from './rulings.ts';

type Demands = Omit<GateDemands, 'settings' | 'signal' | 'onEvent'> & { allow?: readonly Allowance[] };

/** The gate that polaris-qa runs, with the settings that were fixed before any worker ran. */
export async function callGate(
  { run, host, worker, signal }: Worker,
  files: Files,
  demands: Demands,
  log?: TurnLog,
): Promise<GateReport> {
  const { stages, allow = [], ...rest } = demands;
  const { project, checkout, baseline } = run.state;
  // A plan's tasks may bring the only checks that there are.
  const hasChecks = project.gate.checks.length > 0 || Boolean(demands.extraChecks?.length);
  const onEvent = (event: GateEvent) => {
    if (event.type === 'tested' || event.type === 'checked') return;
    if (event.type === 'check') run.emit({ type: 'step', worker, step: `check: ${event.name}` });
    else if (event.type === 'guard') run.emit({ type: 'step', worker, step: event.type });
    else if (event.type === 'prove') run.emit({ type: 'step', worker, step: `evidence: ${event.about}` });
    else if (event.type === 'exam') log?.begin(event.prompt);
    else if (event.type === 'review') log?.begin(demands.task ?? '');
    else if (log) log.onEvent(event);
    else if (event.type === 'warning') run.warn(event.message);
  };
  const report = await host.gate(files, {
    ...rest,
    ...run.turnLimits,
    stages: stages.filter((stage) => hasChecks || stage !== 'checks'),
    // A check that can't start shows nothing, so it excuses nothing.
    baseline:
      files.head.commit === checkout.commit ? baseline?.filter(({ status }) => status !== 'missing') : undefined,
    settings: { ...project.gate, allow: [...project.gate.allow, ...allow] },
    policy: run.options.policy,
    isSandboxed: run.isSandboxed,
    signal,
    onEvent,
  });
  for (const { kind, message } of report.gaps) if (kind === 'stale-build') run.warnOnce(message);
  return report;
}

interface Subject {
  /** The task or the phase, as the log names it. */
  name: string;
  key?: string;
  /** Whose work it is. Another agent is preferred as the reviewer. */
  authors: readonly string[];
}

/** The gate for one tree. A reviewer that runs out of time is asked once more. */
export function gateOn(worker: Worker, files: Files, { name, key, authors }: Subject): Gate {
  const { run } = worker;
  return {
    check: ({ base, ...demands }) => callGate(worker, { ...files, base }, demands),
    examine({ base, ...demands }, examStep) {
      const call = (more: Partial<Demands>, log?: TurnLog) =>
        callGate(worker, { ...files, base }, { ...demands, ...more, examStep }, log);
      if (examStep.kind === 'run') return call({});
      const stage = stageOf(examStep);
      return withAnAgent(run, {
        ...worker,
        stage,
        subject: name,
        key,
        choose: stageChooser(run, stage, authors),
        make: ({ route }, log, isTight) => call({ reviewer: formatRoute(route), isTight }, log),
      });
    },
    review({ base, ...demands }) {
      const ask = () =>
        withAnAgent(run, {
          ...worker,
          stage: 'review',
          subject: name,
          key,
          choose: stageChooser(run, 'review', authors),
          async make({ route }, log, isTight) {
            const report = await callGate(
              worker,
              { ...files, base },
              { ...demands, reviewer: formatRoute(route), isTight },
              log,
            );
            log.conclude(report.review?.verdict === 'PASS', report.review?.verdict ?? 'no verdict');
            return report;
          },
        });
      return ask().catch((error: unknown) => {
        if (!(error instanceof TurnTimeout)) throw error;
        run.warn(error.message);
        return ask();
      });
    },
  };
}
