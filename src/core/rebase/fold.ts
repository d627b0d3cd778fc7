import { PLAN_FILE } from '../config/locations.ts';
import { git } from '../git/git.ts';
import { withTrailers } from '../loop/merge/message.ts';
import type { Run } from '../loop/run/run.ts';
import { withCommits } from './moved.ts';
import { isRewritable, readAuthored, recommit, replaceTip } from './rewrite.ts';

/**
 * Folds `marks`, the branch's tip, into the commit before it if the run has an earlier commit of marks. That one may
 * have been pushed, so it stays. Returns the tip.
 */
export async function foldMarks(run: Run, marks: string, trailers: readonly string[]): Promise<string> {
  const { root, state, store } = run;
  if (!isRewritable(state) || !state.started_from || !(await hasEarlierMarks(run, marks))) return marks;
  const [last] = await readAuthored(root, ['-1', `${marks}^`]);
  if (!last || !/^Polaris-/m.test(last.message) || (await isShared(run, last.commit))) return marks;

  const commit = await recommit(run, `${marks}^{tree}`, { ...last, message: withTrailers(last.message, trailers) });
  const replacement = { commit, subject: "add the plan's marks", baseline: state.baseline };
  if ((await run.branchQueue.run(() => replaceTip(run, replacement))).result !== 'committed') return marks;
  store.update((each) => (each.tasks = withCommits(each.tasks, new Map([[last.commit, commit]]))));
  run.emit({
    type: 'steered',
    message: `With the plan's marks, ${last.commit.slice(0, 7)} is now ${commit.slice(0, 7)}.`,
  });
  return commit;
}

async function hasEarlierMarks({ root, state }: Run, marks: string): Promise<boolean> {
  const count = ['rev-list', '--count', '--first-parent', `${state.started_from}..${marks}^`];
  const [all, ofFiles] = await Promise.all([git(root, count), git(root, [...count, '--', `:!${PLAN_FILE}`])]);
  return all !== ofFiles;
}

/** The branches of the run's unfinished tasks have its id in their names. */
async function isShared({ root, state }: Run, commit: string): Promise<boolean> {
  const refs = await git(root, ['for-each-ref', '--format=%(refname)', '--contains', commit]);
  const isOwn = (ref: string) =>
    ref === `refs/heads/${state.checkout.branch}` || (/^refs\/(?:heads|polaris)\//.test(ref) && ref.includes(state.id));
  return !refs.split('\n').every(isOwn);
}
