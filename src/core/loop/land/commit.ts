import { PLAN_FILE } from '../../config/locations.ts';
import { applyChanges, diffTrees, withTopFile } from '../../git/changes.ts';
import { branchTip, isAncestor, readHead } from '../../git/checkout.ts';
import { Committer } from '../../git/committer.ts';
import { advanceBranch, type Advanced } from '../../git/door/branch.ts';
import { gitMaybe } from '../../git/git.ts';
import { summariseDiff } from '../../git/trees.ts';
import { findTask, type Plan } from '../../plan/plan.ts';
import { recordTurnResult } from '../../store/history/turns.ts';
import { oneLine } from '../../text/printable.ts';
import { listSome } from '../../text/units.ts';
import { prepareAcceptance } from '../desk/accept.ts';
import { type Desk, PATHS_NAMED } from '../desk/desk.ts';
import type { Landing } from '../state/schema.ts';
import { formatMessage, isConventional, type Message } from './message.ts';

interface CommitOptions {
  committer: Committer;
  isPlanIgnored: boolean;
}

const known = new WeakMap<Desk, Promise<CommitOptions>>();

/** How commits are made in the loop's home. */
export function commitOptionsOf(home: Desk): Promise<CommitOptions> {
  const { run, folder } = home;
  const { sandbox } = run;
  const read = async () => {
    const [committer, ignored] = await Promise.all([
      Committer.open(
        run.root,
        folder,
        { signal: run.signal, timeoutMs: run.state.limits.timeout_ms },
        sandbox && ((tenant) => sandbox.enclosure(tenant)),
      ),
      gitMaybe(folder, ['check-ignore', '--quiet', PLAN_FILE]),
    ]);
    return { committer, isPlanIgnored: ignored !== undefined };
  };
  const options = known.get(home) ?? read();
  known.set(home, options);
  return options;
}

/** What a commit holds: the files of `tree`, and the plan unless git ignores that. */
export async function withPlan(home: Desk, tree: string, plan: Plan): Promise<string> {
  return (await commitOptionsOf(home)).isPlanIgnored ? tree : withTopFile(home.folder, tree, PLAN_FILE, plan.source);
}

export interface Proposal extends Pick<Landing, 'tree' | 'task' | 'baseline'> {
  /** The commit that `tree` was gated on. */
  parent: string | null;
  /** `tree`, with the plan. */
  whole: string;
  message: Message;
}

export type CommitResult =
  | Exclude<Advanced, { result: 'advanced' }>
  | { result: 'refused'; output: string }
  | { result: 'committed'; commit: string; files: string[] };

/** Makes a commit, and moves the loop's branch to it if that is still at the parent. Call it from `run.landings`. */
export async function commit(home: Desk, { parent, whole, message, ...landing }: Proposal): Promise<CommitResult> {
  const { run } = home;
  const approvals = run.state.approvals.length;
  const made = await (await commitOptionsOf(home)).committer.create(whole, parent, formatMessage(message));
  if ('refusal' in made) return { result: 'refused', output: made.refusal };
  return home.queue.run(async () => {
    if (run.state.checkout.commit !== parent) return { result: 'head_moved' };
    const entry = { ...landing, commit: made.commit, subject: message.subject, approvals };
    run.store.update((state) => (state.landing = entry));
    return finishLanding(home, entry, false);
  });
}

/** Finishes a landing that a crash cut short. If that can't be done, the task is gated and committed anew. */
export async function resumeLanding(home: Desk): Promise<void> {
  const { landing, checkout } = home.run.state;
  if (!landing) return;
  const tip =
    checkout.branch === null ? (await readHead(home.folder)).commit : await branchTip(home.folder, checkout.branch);
  await finishLanding(home, landing, await isAncestor(home.folder, landing.commit, tip ?? null));
}

async function finishLanding(home: Desk, landing: Landing, hasMoved: boolean): Promise<CommitResult> {
  const { run, folder } = home;
  const { checkout } = run.state;
  const { commit, subject, tree, task, baseline } = landing;
  const isInFiles = task?.is === 'done' && home.record.task === task.key;
  const [from, to] = await Promise.all([home.withSetup(checkout.tree), home.withSetup(tree)]);
  const files = isInFiles ? [] : await diffTrees(folder, from, to);
  const advance = () => advanceBranch(home.doorway, { head: checkout, commit, subject, files });
  const advanced = hasMoved ? undefined : await home.keepingIgnored(files, advance);
  if (advanced && advanced.result !== 'advanced') {
    run.store.update((state) => (state.landing = undefined));
    return advanced;
  }

  const { paths, diff } = await summariseDiff(folder, checkout.tree, tree);
  const holds = home.record.holds === from ? to : await applyChanges(folder, home.record.holds, files);
  const author = { phase: (task && findTask(run.board.plan, task.key)?.phase) ?? '' };
  const accept = await prepareAcceptance(home, { checkout: { ...checkout, commit, tree }, holds, baseline, author });
  const claimed = task && run.board.record(task.key).state;
  run.store.update((state) => {
    if (isInFiles) home.update({ task: null });
    accept();
    state.landing = undefined;
    state.approvals = state.approvals.slice(landing.approvals);
    if (task?.is === 'undone') run.board.undo(task.key, commit);
    if (task?.is !== 'done') return;
    state.unannounced = `"${oneLine(subject, 60)}" was committed as ${commit.slice(0, 7)}: ${listSome(paths, PATHS_NAMED) || 'no files'}`;
    state.spent.commits++;
    state.conventional = isConventional(subject);
    run.board.finish(task.key, { commit, diff, evidence: task.evidence, owes: task.owes });
  });
  if (claimed?.status === 'claimed')
    recordTurnResult(run.context.history(), claimed.claim.turn, true, `committed as ${commit.slice(0, 10)}`);
  return { result: 'committed', commit, files: paths };
}
