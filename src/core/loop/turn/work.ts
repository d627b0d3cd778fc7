import { PRESETS } from '../../agents/presets.ts';
import { findAgent } from '../../agents/registry.ts';
import { changedPaths } from '../../git/trees.ts';
import { setMarks } from '../../plan/edit.ts';
import type { Output } from '../../launch/host.ts';
import { type Answer, ModelError, type Route, TurnTimeout } from '../../models/types.ts';
import type { TaskRoute } from '../../routing/task.ts';
import { oneLine } from '../../text/printable.ts';
import { taskContext } from '../../search/task-context.ts';
import { keepOwedTests } from '../gate/owed.ts';
import { filesOf, type Job, Parked, workOf } from '../run/job.ts';
import { assertIterationLeft } from '../run/limits.ts';
import { TASK_VARIABLE } from '../steer/asker.ts';
import type { Setback } from '../task/tasks.ts';
import { stuckAgents } from '../task/progress.ts';
import { briefWorker } from './brief.ts';
import { takeOutput, turnName } from './output.ts';
import { recordAnswer } from './record-answer.ts';
import { withSearch } from './search.ts';
import type { TurnLog } from './turn-log.ts';
import { withAnAgent } from './with-agent.ts';
import { routeAmong, workersOf } from './workers.ts';

const DELEGATIONS_KEPT = 50;

/** Gives the task to an agent for one turn. If that ends with the promise, the task is claimed. */
export async function takeTurn(job: Job): Promise<Setback | undefined> {
  const { run, key, worker, signal } = job;
  // After a restart, a claim that was never judged needs no second turn.
  if (run.tasks.record(key).state.status === 'claimed') return undefined;
  const task = run.tasks.task(key);
  const workers = unstuckWorkers(job);
  if (!isFree(job)) assertIterationLeft(run.state);
  await keepOwedTests(job);
  const findCode = (text: string) =>
    withSearch(run, filesOf(run, workOf(job)), (context) => taskContext(context, text, run.indexing));
  const prompt = await briefWorker(run, task, key, findCode);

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
        withoutExaminers(
          job,
          workers.filter((name) => !absent.includes(name)),
        ),
        job.agent ?? run.options.agent,
      ),
    async make(choice, log, isTight) {
      const before = workOf(job).tree;
      const answer = await callWorker(job, choice, isTight ? await briefWorker(run, task, key) : prompt, log, isTight);
      const changed = await changedPaths(run.objects, before, workOf(job).tree);
      return recordAnswer(job, answer, { ...choice, turn: log.id, changed });
    },
  });
}

/** A task that has an exam stays with its worker while that one is at hand, since another may have set the exam. */
function withoutExaminers({ run, key }: Job, workers: string[]): string[] {
  const { exam, attempts } = run.tasks.record(key);
  const last = attempts.at(-1)?.agent ?? '';
  return exam && workers.includes(last) ? [last] : workers;
}

/** The turn in which a worker is asked for a test costs no iteration. */
function isFree({ run, key }: Job): boolean {
  return run.tasks.record(key).setback?.is_free ?? false;
}

function retriesSilently({ run }: Job, { name }: Route): boolean {
  const preset = findAgent(run.context.config, name)?.preset;
  return Boolean(preset && PRESETS[preset].retriesSilently);
}

function unstuckWorkers({ run, key, agent = run.options.agent }: Job): string[] {
  const { progress, attempts, mends } = run.tasks.record(key);
  const phase = mends && run.phases.record(run.tasks.task(key).phase);
  const stuck = [...stuckAgents(progress), ...(phase ? stuckAgents(phase.progress) : [])];
  const all = workersOf(run.context, { ...run.options, agent });
  const workers = all.filter((name) => !stuck.includes(name));
  if (workers.length > 0) return workers;
  const failure = attempts.at(-1)?.failed ?? 'the review found the same again';
  throw new Parked('stuck', `${all.join(' and ')} made no progress: ${failure}`);
}

async function callWorker(
  job: Job,
  { route, taskType }: TaskRoute,
  prompt: string,
  log: TurnLog,
  isTight: boolean,
): Promise<Answer | TurnTimeout> {
  const { run, host, key, signal } = job;
  const { id, text, key: own } = run.tasks.task(key);
  const cost = isFree(job) ? 0 : 1;
  if (cost > 0) assertIterationLeft(run.state);
  run.store.update((state) => {
    state.iteration += cost;
    const delegation = { model: route.name, task: oneLine(text, 200), iteration: state.iteration };
    state.polaris.delegation_history = [...state.polaris.delegation_history, delegation].slice(-DELEGATIONS_KEPT);
    log.begin(prompt);
  });
  // A worker that saw two tasks in progress might do both.
  const marked = setMarks(run.tasks.plan, {
    task: (task) => (task.mark === 'in_progress' && task.key !== own ? 'open' : undefined),
  });
  const plan = run.options.isAlone ? undefined : marked.source;
  const assignment = {
    ...filesOf(run, workOf(job)),
    name: turnName(run, key),
    plan,
    byProducts: run.state.by_products,
  };
  const onOutput = async (output: Output) => {
    job.objection = await takeOutput(run, key, output, plan);
    job.ignored = output.ignored;
  };
  try {
    return await host.turn(
      assignment,
      {
        ...run.turnLimits,
        route,
        prompt,
        stage: 'work',
        taskType,
        env: { [TASK_VARIABLE]: id },
        policy: run.options.policy,
        approve: run.options.approve,
        signal,
        onEvent: log.onEvent,
      },
      onOutput,
    );
  } catch (error) {
    if (error instanceof TurnTimeout && (log.worked || !retriesSilently(job, route))) return error;
    // A context that fills again is the task's doing. No other fault costs an iteration.
    if (error instanceof ModelError && error.fault === 'context_full' && isTight) return new TurnTimeout(error.message);
    const fault = error instanceof TurnTimeout ? new ModelError('outage', error.message) : error;
    if (fault instanceof ModelError) run.store.update((state) => (state.iteration -= cost));
    throw fault;
  }
}
