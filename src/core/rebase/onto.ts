import { PLAN_FILE } from '../config/locations.ts';
import { InputError, LimitError } from '../errors.ts';
import { git, gitMaybe, resolveCommit } from '../git/git.ts';
import { branchTip, isAncestor } from '../git/repository.ts';
import { filesAt, followBranch } from '../loop/branch/follow.ts';
import type { Run } from '../loop/run/run.ts';
import type { LoopState } from '../loop/state/schema.ts';
import { committedSource } from '../plan/committed.ts';
import { allTasks, openPhases } from '../plan/plan.ts';
import { shellWord } from '../text/printable.ts';
import { plural } from '../text/units.ts';
import { refindCommits } from './refind.ts';
import { type Original, replay } from './replay.ts';
import { isRewritable, readAuthored, replaceTip } from './rewrite.ts';

const OLD_TIPS = 'refs/polaris/before-onto';

/** The commit that `ref` names. It throws unless the loop's branch may be carried there. */
export async function destinationOf(root: string, state: Readonly<LoopState>, ref: string): Promise<string> {
  const { checkout } = state;
  if (!isRewritable(state))
    throw new InputError(
      `--onto rewrites only a branch that --worktree has made, and ${checkout.branch ?? 'HEAD'} is yours`,
      'Use git rebase. The loop finds its commits again.',
    );
  const commit = await resolveCommit(root, ref);
  if (!commit) throw new InputError(`"${ref}" is not a commit`, 'Fetch it first: Polaris does not.');
  if (!(await gitMaybe(root, ['merge-base', commit, checkout.commit ?? commit])))
    throw new InputError(`${ref} and ${checkout.branch} have no commit in common`, 'In a shallow clone, fetch more.');
  const tip = await branchTip(root, checkout.branch ?? '');
  if (tip) await assertNothingIsLost(root, checkout.branch ?? '', tip, commit);
  return commit;
}

/** A rebase drops what a merge has changed by hand, and the push after it replaces what others have pushed. */
async function assertNothingIsLost(root: string, branch: string, tip: string, onto: string): Promise<void> {
  const remotes = await git(root, ['for-each-ref', '--format=%(refname:short)', `refs/remotes/*/${branch}`]);
  for (const remote of remotes.split('\n').filter(Boolean)) {
    const earlier = await git(root, ['rev-list', '--walk-reflogs', `refs/heads/${branch}`]);
    const input = [tip, onto, ...earlier.split('\n').filter(Boolean)].map((commit) => `^${commit}\n`).join('');
    const args = ['rev-list', '--count', '--stdin', `refs/remotes/${remote}`, '--not', `--glob=${OLD_TIPS}`];
    const count = Number(await git(root, args, { input }));
    if (count > 0)
      throw new InputError(
        `${remote} has ${plural(count, 'commit')} that ${branch} has never had, and a forced push would lose`,
        `First: git switch ${shellWord(branch)} && git merge ${shellWord(remote)}`,
      );
  }
  if (await isAncestor(root, onto, tip)) return;
  const merges = ['log', '--merges', '--remerge-diff', '--name-only', '--no-show-signature', '--format=%x00%h'];
  const entries = await git(root, [...merges, `${onto}..${tip}`, '--']);
  const edited = /\0(\w+)\n+[^\0\n]/.exec(entries)?.[1];
  if (edited)
    throw new InputError(
      `the merge ${edited} on ${branch} has changes of its own, which a rebase would lose`,
      'Catch up with git merge again, and leave --onto out.',
    );
}

/** Rebases the loop's branch. It moves once, when every commit has passed again, so a crash leaves it old or new. */
export async function carryOnto(run: Run, ref: string): Promise<void> {
  const { root, state, store } = run;
  await followBranch(run);
  const onto = await destinationOf(root, state, ref);
  const { branch, commit: tip } = state.checkout;
  // A commit's id will never move, so it is no base to watch.
  const base = await gitMaybe(root, ['rev-parse', '-q', '--verify', '--abbrev-ref', '--end-of-options', ref]);
  if (base && base !== 'HEAD') store.update((each) => (each.branched = { name: branch ?? '', from: base }));
  if (!tip || (await isAncestor(root, onto, tip))) return;

  const fork = await git(root, ['merge-base', onto, tip]);
  const [was, is] = await Promise.all([committedSource(root, fork), committedSource(root, onto)]);
  if (was !== is) run.warn(`${ref} has changed ${PLAN_FILE}, but this branch keeps its own`);
  const { commit, count, receipts } = await replay(run, await originalsOf(run, onto, tip), onto, ref);

  const backup = `${OLD_TIPS}/${state.id}-${tip.slice(0, 7)}`;
  await git(root, ['update-ref', backup, tip]);
  const outcome = await replaceTip(run, { commit, subject: `rebase onto ${ref}`, receipts });
  if (outcome.result !== 'committed')
    throw new LimitError(
      outcome.result === 'in_the_way'
        ? `your own ${outcome.what.join(', ')} is in the way of --onto`
        : `${branch} has moved in the meantime`,
      'The branch is as you left it. Commit or stash your edits, and run the loop again.',
    );
  await refindCommits(run);
  store.update((each) => (each.started_from = onto));
  const message = `Carried ${plural(count, 'commit')} onto ${ref}. The old tip is ${backup}.`;
  run.emit({ type: 'steered', message });
}

/** The commits that `git rebase` would take, oldest first, without those that hold only marks which a later one has too. */
async function originalsOf(run: Run, onto: string, tip: string): Promise<Original[]> {
  const { plan } = run.tasks;
  const range = ['--reverse', '--topo-order', '--no-merges', '--right-only', '--cherry-pick', `${onto}...${tip}`];
  const entries = await readAuthored(run.root, range);
  const originals: Original[] = [];
  for (const entry of entries) {
    const { commit, parent } = entry;
    const [base, tree] = await Promise.all([filesAt(run, parent), filesAt(run, commit)]);
    const task = allTasks(plan).find(({ key }) => {
      const { state } = run.tasks.record(key);
      return state.status === 'done' && state.commit === commit;
    });
    const isLast = entry === entries.at(-1) && openPhases(plan).length === 0;
    if (base !== tree || task || isLast) originals.push({ ...entry, base, tree, task });
  }
  return originals;
}
