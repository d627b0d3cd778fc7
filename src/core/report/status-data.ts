import { summarise } from '../loop/summary.ts';
import { type Plan, planData } from '../plan/plan.ts';
import type { QaRun } from '../store/history/qa-runs.ts';
import type { Status } from './status.ts';
import type { LoopStatus } from './status-loop.ts';
import { reportData } from './usage.ts';

const iso = (at: number) => new Date(at).toISOString();

/** The status in the shape of `polaris-status --json`. It holds no clock, so it changes only when the project does. */
export function statusData({ root, plan, loop, behind, drift, qaRuns: [qa], notes, usage, problems }: Status) {
  return {
    root,
    ...planData(plan),
    loop: loop ? loopData(loop, plan) : null,
    behind: behind ?? null,
    drift: drift ?? null,
    qa: qa ? qaData(qa) : null,
    notes: notes.map(({ at, author, text }) => ({ at: iso(at), author, text })),
    usage: reportData(usage),
    problems,
  };
}

function loopData({ condition, state, workers }: LoopStatus, plan: Plan) {
  const { unfinished: _, ...summary } = summarise(state, plan);
  return {
    status: condition,
    running: condition === 'running',
    task: state.task,
    started_at: state.started_at,
    updated_at: state.updated_at,
    ...summary,
    tool_usage: state.polaris.tool_usage,
    workers: workers.map(({ turn: { worker, agent, subject, at, transcript }, activity, output }) => ({
      worker,
      agent,
      activity,
      subject,
      started_at: iso(at),
      transcript,
      output,
    })),
  };
}

function qaData({ at, checks, ...run }: QaRun) {
  return {
    ...run,
    at: iso(at),
    checks: checks.map(({ name, status, durationMs }) => ({ name, status, duration_ms: durationMs })),
  };
}
