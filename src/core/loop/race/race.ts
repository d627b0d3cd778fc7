import { SECOND } from '../../text/units.ts';
import { keepOnBranch } from '../branch/unfinished.ts';
import { rebaseWork } from '../merge/rebase.ts';
import { type Job, Parked } from '../run/job.ts';
import { Queue } from '../run/queue.ts';
import { isProven, pickWinner } from './winner.ts';

/** Once an attempt is proven, the others get this long to finish theirs, so that the tests of each can be tried on all. */
const GRACE = { leastMs: 10 * SECOND, share: 0.5 };

/** Another attempt has won. */
class Outrun extends Error {}

/**
 * Gives a task to several agents at once, each with a record and a workspace of its own. Returns the winner's job, whose work
 * has passed and is now the task's. The others' work is kept on branches.
 */
export async function race(main: Job, agents: readonly string[], attempt: (job: Job) => Promise<void>): Promise<Job> {
  const { run, key } = main;
  const ender = new AbortController();
  const signal = AbortSignal.any([main.signal, ender.signal]);
  const started = performance.now();
  const [entered, finished, errors]: [Job[], Job[], unknown[]] = [[], [], []];
  const questions = new Map<string, string>();
  const examQueue = new Queue();
  let grace: NodeJS.Timeout | undefined;

  async function enter(agent: string): Promise<void> {
    const job: Job = { ...main, signal, agent, examQueue, key: run.tasks.enter(key, agent), host: run.hostFor(key) };
    entered.push(job);
    await rebaseWork(job);
    await attempt(job);
    finished.push(job);
    const graceMs = Math.max(GRACE.leastMs, GRACE.share * (performance.now() - started));
    if (isProven(job)) grace ??= setTimeout(() => ender.abort(new Outrun()), graceMs);
    // It may be a long wait, and another attempt may be queued for this place.
    if (finished.length + errors.length < agents.length) await job.host.release();
  }
  await Promise.all(
    agents.map((agent) =>
      enter(agent).catch((error: unknown) => {
        errors.push(signal.aborted ? signal.reason : error);
        if (error instanceof Parked && error.kind === 'question') questions.set(agent, error.message);
      }),
    ),
  );
  clearTimeout(grace);

  const [winner, why] =
    finished.length > 0 && !main.signal.aborted
      ? await pickWinner(finished.map((job) => ({ ...job, signal: main.signal })))
      : [];
  for (const job of entered.filter((each) => each.key !== winner?.key)) {
    await job.host.release();
    const branch = await keepOnBranch(run, job.key);
    if (branch) run.warn(`${job.agent}'s attempt is kept on the branch ${branch}`);
  }
  run.store.together(() => run.tasks.settleRace(key, winner?.key, why));
  if (winner) return { ...winner, key };
  // A question is of more use to the user than an agent's being stuck.
  throw errors.find((error) => !(error instanceof Parked)) ?? askingAll(questions) ?? errors[0];
}

/** The task gets one answer, so the user must see every agent's question. */
function askingAll(questions: ReadonlyMap<string, string>): Parked | undefined {
  const [first, ...others] = new Set(questions.values());
  const each = [...questions].map(([agent, question]) => `(${agent}) ${question}`).sort();
  return first === undefined ? undefined : new Parked('question', others.length > 0 ? each.join(' ') : first);
}
