import { asExpected } from '../errors.ts';
import { type Drift, peekDrift } from '../indexing/drift.ts';
import { loopsPlan } from '../loop/state/own-branch.ts';
import { resultsOf, type TaskResult } from '../loop/summary.ts';
import { type Need, needsOf } from '../loop/task/needs.ts';
import { readPlan } from '../plan/file.ts';
import { parsePlan } from '../plan/parse.ts';
import { EMPTY_PLAN, type Plan } from '../plan/plan.ts';
import { type Behind, readBehind } from '../rebase/behind.ts';
import { presentRecords } from '../rebase/moved.ts';
import { isDamage } from '../store/database.ts';
import { latestNotes, type Note } from '../store/history/notes.ts';
import { latestQaRuns, type QaRun } from '../store/history/qa-runs.ts';
import type { Context } from '../context.ts';
import { type Granted, readGranted } from './granted.ts';
import { type LoopStatus, readLoop } from './status-loop.ts';
import { reportUsage, type UsageReport } from './usage.ts';

const QA_RUNS_READ = 100;
const NOTES_READ = 50;

/** All that the dashboard shows, at one moment. */
export interface Status {
  root: string;
  at: number;
  /** It has no phase if the project has no plan. */
  plan: Plan;
  loop: LoopStatus | undefined;
  /** Undefined unless the loop's own branch is behind its base. */
  behind: Behind | undefined;
  /** The tasks that wait for a person. */
  needs: Need[];
  /** What the last loop has made of each task that it worked on. */
  results: TaskResult[];
  granted: Granted[];
  /** Undefined if there is no index. */
  drift: Drift | undefined;
  /** Newest first. */
  qaRuns: QaRun[];
  /** Newest first. */
  notes: Note[];
  /** Of all calls in the project, by agent. */
  usage: UsageReport;
  /** What could not be read, and why. */
  problems: string[];
}

/** The parts that take long to read in a large project, which a caller may know to be unchanged. */
export type Known = Partial<Pick<Status, 'drift' | 'usage'>>;

/** Creates nothing. A source that is broken costs only its own part, since that is when a person most needs the rest. */
export async function readStatus(context: Context, signal: AbortSignal, known: Known = {}): Promise<Status> {
  const { root } = context;
  const problems = new Set<string>();
  async function part<T>(source: string, read: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await read();
    } catch (error) {
      signal.throwIfAborted();
      const problem = isDamage(error) ? `${source} is damaged` : asExpected(error)?.message;
      if (problem === undefined) throw error;
      problems.add(problem);
      return undefined;
    }
  }
  const ofHistory = <T>(read: () => T | Promise<T>) => part('the history', read);

  const history = await ofHistory(() => context.pastHistory());
  const drift = known.drift ?? (await part('the index', () => peekDrift(context, { signal })));
  const usage = known.usage ?? (await ofHistory(() => reportUsage(history, { by: ['agent'] })));
  const written = await part('the plan', () => readPlan(root));
  const loop = await ofHistory(() => readLoop(root, history));
  const plan = (await part('the plan', () => loopsPlan(root, loop?.state))) ?? written ?? parsePlan(EMPTY_PLAN);
  const ofBranch = <T>(read: () => Promise<T>) => part('the branch', read);
  if (loop) loop.state.tasks = (await ofBranch(() => presentRecords(root, loop.state, plan))) ?? loop.state.tasks;
  const records = { plan, tasks: loop?.state.tasks ?? [] };
  const results = resultsOf(records, plan);
  return {
    root,
    plan,
    drift,
    usage: usage ?? (await reportUsage(undefined, { by: ['agent'] })),
    loop,
    behind: loop && (await ofBranch(() => readBehind(root, loop.state))),
    needs: needsOf(records),
    results,
    granted: (await ofBranch(() => readGranted(root, results))) ?? [],
    qaRuns: (await ofHistory(() => history && latestQaRuns(history, QA_RUNS_READ))) ?? [],
    notes: (await ofHistory(() => history && latestNotes(history, NOTES_READ).reverse())) ?? [],
    problems: [...problems, ...plan.warnings],
    at: Date.now(),
  };
}
