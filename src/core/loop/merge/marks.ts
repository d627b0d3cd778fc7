import { PLAN_FILE } from '../../config/locations.ts';
import { gitMaybe } from '../../git/git.ts';
import { foldMarks } from '../../rebase/fold.ts';
import { oneLine } from '../../text/printable.ts';
import { followBranch } from '../branch/follow.ts';
import { takeSavedEdits } from '../steer/edits.ts';
import { approvalTrailers, marksMessage } from './message.ts';
import { MAX_MENDS, type MergeQueue } from './queue.ts';

/** Commits the marks that no task's commit has taken along. No agent could mend a hook's objection to those. */
export function commitMarks(merges: MergeQueue): Promise<void> {
  const { run } = merges;
  return merges.inTurn(async (committer) => {
    for (let round = 0; ; round++) {
      await followBranch(run);
      await takeSavedEdits(run);
      const { checkout, baseline } = run.state;
      const { commit: parent, tree } = checkout;
      const { plan } = run.tasks;
      const committed = await gitMaybe(run.root, ['rev-parse', '-q', '--verify', `${parent}^{tree}`]);
      if (committer.isPlanIgnored || (await committer.withPlan(tree, plan)) === committed)
        return run.store.update((state) => (state.approvals = []));

      const preCommit = round < MAX_MENDS ? 'mends' : 'judges';
      const trailers = approvalTrailers(run.state);
      const outcome = await committer.commit({
        parent,
        tree,
        plan,
        baseline,
        preCommit,
        message: marksMessage(plan, run.state),
      });
      if (outcome.result === 'committed') return committer.afterCommit(await foldMarks(run, outcome.commit, trailers));
      if (outcome.result === 'in_the_way')
        return run.warn(`${PLAN_FILE} is uncommitted, since your ${outcome.what.join(', ')} is in the way`);
      if (outcome.result === 'refused')
        return run.warn(
          `a git hook refused the approval, so ${PLAN_FILE} is uncommitted: ${oneLine(outcome.output, 200)}`,
        );
    }
  });
}
