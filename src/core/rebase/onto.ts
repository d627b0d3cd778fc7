import { PLAN_FILE } from '../config/locations.ts';
import { InputError, LimitError } from '../errors.ts';
import { git, gitMaybe, resolveCommit } from '../git/git.ts';
import { isAncestor } from '../git/repository.ts';
import { filesAt, followBranch } from '../loop/branch/follow.ts';
import { finishLanding } from '../loop/merge/commit.ts';
import type { Run } from '../loop/run/run.ts';
import type { LoopState } from '../loop/state/schema.ts';
import { committedSource } from '../plan/committed.ts';
import { allTasks, openPhases } from '../plan/plan.ts';
import { plural } from '../text/units.ts';
import { refindCommits } from './refind.ts';
import { type Original, replay } from './replay.ts';

/** The commit that `ref` names. It throws unless the loop's branch may be carried there. */
export async function destinationOf(root: string, state: Readonly<LoopState>, ref: string): Promise<string> {
  const { own_branch, branched, checkout } = state;
  if (!own_branch && branched?.name !== checkout.branch)
    throw new InputError(
      `--onto rewrites only a branch that --worktree has made, and ${checkout.branch ?? 'HEAD'} is yours`,
      'Use git rebase. The loop finds its commits again.',
    );
  const commit = await resolveCommit(root, ref);
  if (!commit) throw new InputError(`"${ref}" is not a commit`, 'Fetch it first: Polaris does not.');
  if (!(await gitMaybe(root, ['merge-base', commit, checkout.commit ?? commit])))
    throw new InputError(`${ref} and ${checkout.branch} have no commit in common`, 'In a shallow clone, fetch more.');
  return commit;
}

/** Rebases the loop's branch. It moves once, when every commit has passed again, so a crash leaves it old or new. */
export async function carryOnto(run: Run, ref: string): Promise<void> {
  const { root, state, store } = run;
  await followBranch(run);
  const onto = await destinationOf(root, state, ref);
  const { branch, commit: tip } = state.checkout;
  store.update((each) => (each.branched = { name: branch ?? '', from: ref }));
  if (!tip || (await isAncestor(root, onto, tip))) return;

  const fork = await git(root, ['merge-base', onto, tip]);
  const [was, is] = await Promise.all([committedSource(root, fork), committedSource(root, onto)]);
  if (was !== is) run.warn(`${ref} has changed ${PLAN_FILE}, but this branch keeps its own`);
  const { commit, count, receipts } = await replay(run, await originalsOf(run, onto, tip), onto, ref);

  const backup = `refs/polaris/before-onto/${state.id}-${tip.slice(0, 7)}`;
  await git(root, ['update-ref', backup, tip]);
  const landing = { commit, subject: `rebase onto ${ref}`, tree: await filesAt(run, commit), approvals: 0 };
  store.update((each) => Object.assign(each, { landing: { ...landing, receipts } }));
  const outcome = await finishLanding(run, { ...landing, receipts }, false);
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
  const format = ['--no-commit-header', '--date=raw', '--format=%H%n%P%n%an%n%ae%n%ad%n%B%x00'];
  const range = ['--reverse', '--topo-order', '--no-merges', '--right-only', '--cherry-pick', `${onto}...${tip}`];
  const entries = (await git(run.root, ['rev-list', ...format, ...range])).split('\0').filter((entry) => entry.trim());
  const originals: Original[] = [];
  for (const entry of entries) {
    const [commit = '', parent, name, email, date, ...lines] = entry.trimStart().split('\n');
    const [base, tree] = await Promise.all([filesAt(run, parent || null), filesAt(run, commit)]);
    const task = allTasks(plan).find(({ key }) => {
      const { state } = run.tasks.record(key);
      return state.status === 'done' && state.commit === commit;
    });
    const author = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date };
    const isLast = entry === entries.at(-1) && openPhases(plan).length === 0;
    if (base !== tree || task || isLast)
      originals.push({ commit, parent: parent || null, base, tree, task, author, message: lines.join('\n') });
  }
  return originals;
}
