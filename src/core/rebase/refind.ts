import { git, type Repository } from '../git/git.ts';
import { filesAt } from '../loop/branch/follow.ts';
import type { Run } from '../loop/run/run.ts';
import type { TaskRecord } from '../loop/task/record.ts';
import { findTask } from '../plan/plan.ts';

interface Commit {
  id: string;
  parent: string | null;
  trailer: string;
  /** A rebase keeps it, and it tells this loop's task 1-1 from another's. */
  authored: string;
}

/** Once the branch has been rewritten, finds each task's commit again by its trailer, and so where the loop's work begins. */
export async function refindCommits(run: Run): Promise<void> {
  const { root, state, tasks } = run;
  const known = new Map(state.tasks.flatMap((record) => (commitOf(record) ? [[record.key, commitOf(record)]] : [])));
  if (known.size === 0 || state.checkout.commit === null) return;
  const since = state.started_from ? [`^${state.started_from}`] : [];
  const present = await readCommits(root, [state.checkout.commit, ...since]);
  const lost = [...known.values()].filter((commit) => !present.some(({ id }) => id === commit));
  if (lost.length === 0) return;

  const before = await readCommits(root, ['--no-walk', ...lost]);
  const found = new Map<string, Commit>();
  for (const [key, commit] of known) {
    const was = before.find(({ id }) => id === commit);
    const label = tasks.record(key).state.status === 'done' ? 'Task' : 'Undo';
    const trailer = was?.trailer ?? `Polaris-${label}: ${findTask(tasks.plan, key)?.id}`;
    const isSame = (each: Commit) => each.trailer === trailer && each.authored === (was ?? each).authored;
    const now = present.find(({ id }) => id === commit) ?? present.find(isSame);
    if (now) found.set(key, now);
  }
  if ([...found].every(([key, { id }]) => id === known.get(key))) return;

  const firstOf = (keys: readonly string[]) => present.findLast((each) => keys.some((key) => found.get(key) === each));
  const unreviewed = [...found.keys()].filter((key) => !state.reviewed?.includes(key));
  const baseOf = async (phase?: string) => {
    const first = firstOf(unreviewed.filter((key) => !phase || findTask(tasks.plan, key)?.phase === phase));
    return first ? filesAt(run, first.parent) : state.checkout.tree;
  };
  const origin = await baseOf();
  const phases = await Promise.all(state.phases.map(async (each) => ({ ...each, base: await baseOf(each.label) })));
  const records = state.tasks.map((record) => withCommit(record, found.get(record.key)?.id));
  const started_from = firstOf([...found.keys()])?.parent ?? null;
  run.store.update((each) => Object.assign(each, { origin, phases, started_from, tasks: records }));
}

/** The commit that made a task's change, or that took it back. */
function commitOf({ state }: TaskRecord): string {
  return (state.status === 'done' ? state.commit : state.status === 'skipped' ? state.undone_by : '') ?? '';
}

function withCommit(record: TaskRecord, commit: string | undefined): TaskRecord {
  const { state } = record;
  if (commit && state.status === 'done') return { ...record, state: { ...state, commit } };
  return commit && state.status === 'skipped' ? { ...record, state: { ...state, undone_by: commit } } : record;
}

/** Newest first. */
async function readCommits(repository: Repository, revisions: readonly string[]): Promise<Commit[]> {
  const format = '--format=%H%x09%P%x09%at%x09%(trailers:key=Polaris-Task,key=Polaris-Undo,unfold,separator=%x09)';
  const args = ['rev-list', '--topo-order', '--ignore-missing', '--no-commit-header', format, ...revisions];
  return (await git(repository, args)).split('\n').flatMap((line) => {
    const [id = '', parents = '', authored = '', trailer] = line.split('\t');
    return trailer ? { id, parent: parents.split(' ')[0] || null, authored, trailer } : [];
  });
}
