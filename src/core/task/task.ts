import { join } from 'node:path';
import type { Context } from '../context.ts';
import { asExpected, LimitError, type PolarisError } from '../errors.ts';
import { withRemoteAgents } from '../launch/remote-host.ts';
import { filesAt } from '../loop/branch/follow.ts';
import { dropBranch, ownBranch } from '../loop/branch/unfinished.ts';
import { MergeQueue } from '../loop/merge/queue.ts';
import type { LoopEvent } from '../loop/events.ts';
import type { LoopOptions } from '../loop/options.ts';
import { measureBaseline } from '../loop/run/baseline.ts';
import { startPulse } from '../loop/run/pulse.ts';
import { assertReady } from '../loop/run/ready.ts';
import { Run } from '../loop/run/run.ts';
import { Team } from '../loop/run/team.ts';
import { applyRequest } from '../loop/state/choose.ts';
import { createState } from '../loop/state/create.ts';
import type { LoopState } from '../loop/state/schema.ts';
import { type Summary, summarise } from '../loop/summary.ts';
import { needsOf, stopReasonOf } from '../loop/task/needs.ts';
import { formatMail } from '../patch/format.ts';
import { planOf } from '../plan/add.ts';
import { allTasks } from '../plan/plan.ts';
import { openTemporaryFolder } from '../process/temporary.ts';
import { type Kept, TaskBranch } from './kept.ts';
import { asGoal, asTask, type Request } from './request.ts';

export interface TaskEnding {
  /** Of a loop that has this one task. Its branch is null if nothing was done that is worth keeping. */
  summary: Summary;
  /** The commit, as a mail. It is empty unless the task has passed and changed something. */
  patch: Buffer;
  /** The allowances that would let through what the guard last found. */
  allow: string[];
  error?: PolarisError;
}

/** The loop's attempt at one task, with no lock and no saved state. All that it leaves is a branch. */
export async function runTask(here: Context, options: LoopOptions, request: Request, kept?: Kept): Promise<TaskEnding> {
  const context = options.on === undefined ? here : await withRemoteAgents(here, options.on, options.signal);
  const state = await stateFor(context, options, request);
  const uncommitted = await assertReady(context, options, state);
  const objects = await openTemporaryFolder('objects');
  const onEvent = (event: LoopEvent) => {
    options.onEvent?.(event);
    // The gate need not wait for it.
    if (event.type === 'turn_ended') branch.keepTurn(request).catch((error: unknown) => run.abort(error));
  };
  const run = await Run.open(context, { ...options, onEvent, isAlone: true }, state, join(objects.path, 'objects'));
  const branch = new TaskBranch(run, kept);
  const stopPulse = startPulse(run, () => undefined);
  try {
    run.emit({ type: 'started', resumed: false, iteration: 0, max_iterations: state.max_iterations, tokens: 0 });
    if (uncommitted) run.warn(`the task starts from HEAD, without your uncommitted ${uncommitted}`);
    const key = allTasks(run.tasks.plan)[0]?.key ?? '';
    const error = await attempt(run, key, kept).catch((thrown: unknown) => {
      const expected = asExpected(run.signal.aborted ? run.signal.reason : thrown);
      if (!expected) throw thrown;
      return expected;
    });
    if (error?.kind === 'input' && state.iteration === 0) throw error;
    return await conclude(run, key, branch, request, error);
  } finally {
    stopPulse();
    await branch.settled();
    await run.pool.close().finally(() => objects.remove());
  }
}

async function stateFor(context: Context, options: LoopOptions, request: Request): Promise<LoopState> {
  const state = await createState(context, asGoal(request));
  applyRequest(state, options);
  return {
    ...state,
    active: true,
    own_branch: true,
    require_proof: options.requireProof,
    checkout: { ...state.checkout, branch: await ownBranch(context.root, state.id) },
    plan: planOf([asTask(request)]).source,
  };
}

async function attempt(run: Run, key: string, kept: Kept | undefined): Promise<PolarisError | undefined> {
  if (kept) {
    const [base, tree] = await Promise.all([filesAt(run, kept.parent), filesAt(run, kept.tip)]);
    run.tasks.noteWork(key, { commit: kept.parent, base, tree, conflicts: [] });
  }
  await measureBaseline(run);
  await new Team(run, new MergeQueue(run)).workOn(run.tasks.task(key).phase);
  const blocked = stopReasonOf(needsOf(run.store.read()));
  return blocked ? new LimitError(blocked) : undefined;
}

async function conclude(
  run: Run,
  key: string,
  branch: TaskBranch,
  request: Request,
  stop: PolarisError | undefined,
): Promise<TaskEnding> {
  const { state: end, work, setback } = run.tasks.record(key);
  const passed = end.status === 'done' ? end.commit : undefined;
  const asked = end.status === 'blocked' && end.cause === 'question' ? `\n\nA worker asked: ${end.reason}` : '';
  if (passed) await branch.keep(passed);
  else if (work && (run.state.iteration > 0 || branch.latestWork() || branch.resumed))
    await branch.keepUnfinished({ ...request, text: request.text + asked }, branch.latestWork() ?? work);
  if (branch.name) await dropBranch(run, key);
  const error = passed ? undefined : stop;
  run.store.update((each) => Object.assign(each, { finished: !error, stop_reason: error?.message }));
  const summary = { ...summarise(run.state, run.tasks.plan), branch: branch.name };
  const patch = passed ? await formatMail(run.objects, passed) : Buffer.alloc(0);
  return { summary, patch, allow: setback?.allow ?? [], error };
}
