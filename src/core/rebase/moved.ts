import { git, type Repository } from '../git/git.ts';
import { branchTip } from '../git/repository.ts';
import type { LoopState } from '../loop/state/schema.ts';
import type { TaskRecord } from '../loop/task/record.ts';
import { findTask, type Plan } from '../plan/plan.ts';

// A rebase gives a task's commit another id, and it is found again by its trailer.

interface Commit {
  id: string;
  parent: string | null;
  trailer: string;
  /** A rebase keeps it, and it tells this loop's task 1-1 from another's. */
  authored: string;
}

/** The loop's records with the commits that its branch has now, for a reader who comes before its next run. */
export async function presentRecords(
  root: string,
  state: Readonly<LoopState>,
  plan: Plan,
): Promise<readonly TaskRecord[]> {
  const { branch, commit } = state.checkout;
  const tip = branch && (await branchTip(root, branch));
  return tip && tip !== commit
    ? withCommits(state.tasks, (await findMoved(root, state, plan, tip)).moved)
    : state.tasks;
}

/** `moved` has the new id of each task's commit that `tip` has only in another form, by its old id. */
export async function findMoved(root: string, state: Readonly<LoopState>, plan: Plan, tip: string | null) {
  const committed = state.tasks.filter(commitOf);
  const since = state.started_from ? [`^${state.started_from}`] : [];
  const present = tip && committed.length > 0 ? await readCommits(root, [tip, ...since]) : [];
  const lost = present.length > 0 ? committed.filter((each) => !present.some(({ id }) => id === commitOf(each))) : [];
  const before = lost.length > 0 ? await readCommits(root, ['--no-walk', ...lost.map(commitOf)]) : [];
  const moved = new Map<string, string>();
  for (const record of lost) {
    const was = before.find(({ id }) => id === commitOf(record));
    const label = record.state.status === 'done' ? 'Task' : 'Undo';
    const trailer = was?.trailer ?? `Polaris-${label}: ${findTask(plan, record.key)?.id}`;
    const now = present.find((each) => each.trailer === trailer && each.authored === (was ?? each).authored);
    if (now) moved.set(commitOf(record), now.id);
  }
  return { present, moved };
}

/** The commit that made a task's change, or that took it back. */
export function commitOf({ state }: TaskRecord): string {
  return (state.status === 'done' ? state.commit : state.status === 'skipped' ? state.undone_by : '') ?? '';
}

export function withCommits(records: readonly TaskRecord[], moved: ReadonlyMap<string, string>): TaskRecord[] {
  return records.map((record) => {
    const [{ state }, commit] = [record, moved.get(commitOf(record))];
    if (commit && state.status === 'done') return { ...record, state: { ...state, commit } };
    return commit && state.status === 'skipped' ? { ...record, state: { ...state, undone_by: commit } } : record;
  });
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
