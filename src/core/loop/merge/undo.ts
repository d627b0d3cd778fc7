import { InputError } from '../../errors.ts';
import { isAncestor } from '../../git/repository.ts';
import { git, resolveCommit } from '../../git/git.ts';
import { mergeTrees } from '../../git/trees.ts';
import { taskName } from '../../plan/naming.ts';
import type { Task } from '../../plan/plan.ts';
import { oneLine } from '../../text/printable.ts';
import { listSome } from '../../text/units.ts';
import { filesAt, followBranch } from '../branch/follow.ts';
import { withMark } from '../task/records.ts';
import { undoMessage, withApprovals } from './message.ts';
import type { MergeQueue } from './queue.ts';

/** Takes a task's change back in a new commit, and returns that. As with `git revert`, no pre-commit hook is asked. */
export function undoTask(merges: MergeQueue, task: Task): Promise<string> {
  const { run } = merges;
  const { root } = run;
  const refuse = (why: string, advice: string) => new InputError(`${taskName(task)} can't be undone: ${why}`, advice);
  return merges.inTurn(async (committer) => {
    const { state } = run.tasks.record(task.key);
    if (task.mark !== 'done') throw refuse('it is not done', `To leave it out: polaris-plan skip ${task.id}`);
    await followBranch(run);
    const { checkout } = run.state;
    const done = state.status === 'done' ? state.commit : undefined;
    if (!done || !(await isAncestor(root, done, checkout.commit)))
      throw refuse(
        'this branch has no commit that the loop made for it',
        'Find its commit with git log, and use git revert.',
      );

    const byHand = `git revert ${done.slice(0, 7)}${checkout.branch ? ` on the branch ${checkout.branch}` : ''}`;
    const parent = (await resolveCommit(root, `${done}^`)) ?? null;
    const [after, before] = await Promise.all([filesAt(run, done), filesAt(run, parent)]);
    const { tree, conflicts } = await mergeTrees(run.objects, after, checkout.tree, before);
    if (conflicts.length > 0)
      throw refuse(
        `later commits have changed the same lines of ${listSome(conflicts)}`,
        `Undo those first, or use ${byHand}.`,
      );

    const subject = await git(root, ['rev-list', '-1', '--no-commit-header', '--format=%s', done]);
    const outcome = await committer.commit({
      parent: checkout.commit,
      tree,
      plan: withMark(run.tasks.plan, task.key, 'skipped'),
      message: withApprovals(undoMessage(task, done, subject), run.state),
      task: { key: task.key, is: 'undone' },
    });
    if (outcome.result === 'refused')
      throw refuse(`a git hook said: ${oneLine(outcome.output, 300)}`, `Use ${byHand}.`);
    if (outcome.result === 'in_the_way')
      throw refuse(
        `${listSome(outcome.what)} has uncommitted changes`,
        'Try again when those are committed or stashed.',
      );
    if (outcome.result !== 'committed') throw refuse('the branch moved meanwhile', 'Try again.');
    await committer.afterCommit(outcome.commit);
    return outcome.commit;
  });
}
