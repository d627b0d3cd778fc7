import { PRESETS } from '../../agents/presets.ts';
import { findAgent } from '../../agents/registry.ts';
import { keepingDropped } from '../../git/door/dropped.ts';
import { changedPaths } from '../../git/trees.ts';
import { WORKER_IDENTITY } from '../../git/workers-moves.ts';
import { measureDrift } from '../../indexing/drift.ts';
import { type Answer, ModelError, type Route, TurnTimeout } from '../../models/types.ts';
import type { TaskRoute } from '../../routing/task.ts';
import { oneLine } from '../../text/printable.ts';
import { collect, workOn } from '../desk/collect.ts';
import { callModelAt } from '../desk/far.ts';
import { outside, rememberIgnored } from '../desk/ignored.ts';
import { takeStock } from '../desk/person.ts';
import { spareIgnored } from '../desk/spares.ts';
import { Crowded, type Job, Parked } from '../run/job.ts';
import { assertIterationLeft } from '../run/limits.ts';
import { holdersFolder } from '../state/places.ts';
import { TASK_VARIABLE } from '../steer/asker.ts';
import type { Setback } from '../task/board.ts';
import { stuckAgents } from '../task/progress.ts';
import { briefWorker, contextAt } from './brief.ts';
import { recordAnswer } from './record-answer.ts';
import type { TurnLog } from './turn-log.ts';
import { withAnAgent } from './with-agent.ts';
import { routeAmong, workersOf } from './workers.ts';

const DELEGATIONS_KEPT = 50;

/** Gives the task to an agent for one turn. If that ends with the promise, the task is claimed. */
export async function takeTurn(job: Job): Promise<Setback | undefined> {
  const { run, key, worker, signal } = job;
  // After a restart, a claim that was never judged needs no second turn.
  if (run.board.record(key).state.status === 'claimed') return undefined;
  const task = run.board.task(key);
  const workers = unstuckWorkers(job);
  if (!isFree(job)) assertIterationLeft(run.state);
  const prompt = await prepareTurn(job);

  return withAnAgent(run, {
    stage: 'work',
    subject: task.text,
    key,
    worker,
    signal,
    choose: (absent) =>
      routeAmong(
        run.context,
        task,
        workers.filter((name) => !absent.includes(name)),
        job.agent ?? run.options.agent,
      ),
    make: (choice, log, isTight) =>
      keepingDropped(run.root, holdersFolder(run.root), run.warnOnce, async () => {
        await readyDesk(job);
        const [, before] = workOn(job.desk);
        const words = isTight ? await briefWorker(run, task, run.context, run.indexing, true) : prompt;
        const answer = await callWorker(job, choice, words, log, isTight);
        const changed = await changedPaths(run.root, before.tree, workOn(job.desk)[1].tree);
        return recordAnswer(job, answer, { ...choice, turn: log.id, changed });
      }),
  });
}

/** The turn in which a worker is asked for a test costs no iteration. */
function isFree({ run, key }: Job): boolean {
  return run.board.record(key).setback?.is_free ?? false;
}

function retriesSilently({ run }: Job, { name }: Route): boolean {
  const preset = findAgent(run.context.config, name)?.preset;
  return Boolean(preset && PRESETS[preset].retriesSilently);
}

function unstuckWorkers({ run, key, agent = run.options.agent }: Job): string[] {
  const { progress, attempts, mends } = run.board.record(key);
  const phase = mends && run.phases.record(run.board.task(key).phase);
  const stuck = [...stuckAgents(progress), ...(phase ? stuckAgents(phase.progress) : [])];
  const all = workersOf(run.context, { ...run.options, agent });
  const workers = all.filter((name) => !stuck.includes(name));
  if (workers.length > 0) return workers;
  const failure = attempts.at(-1)?.failed ?? 'the review found the same again';
  throw new Parked('stuck', `${all.join(' and ')} made no progress: ${failure}`);
}

async function prepareTurn({ run, home, key }: Job): Promise<string> {
  const searched = contextAt(run, home.folder);
  const { percent } = await measureDrift(searched, run.indexing);
  run.store.tally(({ polaris }) => {
    polaris.current_drift = percent;
    // The search refreshes the index at any drift at all, since stale code would mislead the worker.
    if (percent > 0) polaris.last_reindex_iteration = run.state.iteration + 1;
  });
  return briefWorker(run, run.board.task(key), searched, run.indexing);
}

/** All that differs after a turn is taken for its work, so nothing may differ before it. */
function readyDesk({ desk }: Job): Promise<void> {
  return desk.queue.run(async () => {
    const { ignored } = await (desk.isHome ? takeStock(desk) : desk.list(desk.record.holds));
    if (desk.foreign.size > 0) throw new Crowded();
    rememberIgnored(desk.folder, outside(desk.strays, ignored));
    await spareIgnored(desk);
  });
}

async function callWorker(
  job: Job,
  { route, taskType }: TaskRoute,
  prompt: string,
  log: TurnLog,
  isTight: boolean,
): Promise<Answer | TurnTimeout> {
  const { run, desk, key, signal } = job;
  const { id, text } = run.board.task(key);
  const cost = isFree(job) ? 0 : 1;
  if (cost > 0) assertIterationLeft(run.state);
  run.store.update((state) => {
    state.iteration += cost;
    const delegation = { model: route.name, task: oneLine(text, 200), iteration: state.iteration };
    state.polaris.delegation_history = [...state.polaris.delegation_history, delegation].slice(-DELEGATIONS_KEPT);
    desk.update({ activity: 'turn' });
    log.begin(prompt);
  });
  try {
    return await callModelAt(desk, await desk.withSetup(workOn(desk)[1].base), {
      ...run.turnLimits,
      route,
      prompt,
      stage: 'work',
      taskType,
      env: { ...WORKER_IDENTITY, [TASK_VARIABLE]: id },
      policy: run.options.policy,
      approve: run.options.approve,
      signal,
      onEvent: log.onEvent,
    });
  } catch (error) {
    if (error instanceof TurnTimeout && (log.worked || !retriesSilently(job, route))) return error;
    // A context that fills again is the task's doing. No other fault costs an iteration.
    if (error instanceof ModelError && error.fault === 'context_full' && isTight) return new TurnTimeout(error.message);
    const fault = error instanceof TurnTimeout ? new ModelError('outage', error.message) : error;
    if (fault instanceof ModelError) run.store.update((state) => (state.iteration -= cost));
    throw fault;
  } finally {
    await collect(desk);
  }
}
