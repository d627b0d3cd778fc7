import { PLAN_FILE } from '../config/locations.ts';
import { GitError, git, gitMaybe, resolveCommit } from '../git/git.ts';
import { treeOf } from '../git/snapshot.ts';
import { markTask } from '../plan/edit.ts';
import type { Task } from '../plan/plan.ts';
import { recordTurnResult } from '../store/history/turns.ts';
import { oneLine } from '../text/printable.ts';
import { endAttempt, phaseRecord, type Setback, taskOf } from './attempt.ts';
import { editPlan } from './edit-plan.ts';
import { reset, setAside, snapshot, WORK_ONLY } from './files.ts';
import { claimOf } from './judge.ts';
import { FEEDBACK } from './prompt.ts';
import type { Run } from './run.ts';
import type { Attempt } from './state/schema.ts';
import { catchUp, landingTree } from './team/merge.ts';
import type { Job } from './team/schedule.ts';

const SUBJECT_LENGTH = 100;

/** Ticks the task and commits it, one task at a time. The user's hooks run, and may refuse. */
export function land(job: Job): Promise<Setback | undefined> {
  const { run, attempt } = job;
  return run.exclusively(async () => {
    run.assertGoing();
    const behind = attempt.in_worktree ? await catchUp(job) : undefined;
    if (behind) return behind;

    const task = taskOf(run, attempt);
    const claim = claimOf(attempt);
    const subject = claim.subject || oneLine(task.text, SUBJECT_LENGTH);
    await editPlan(run, (plan) => {
      run.state.landing = attempt.id;
      run.state.conventional = /^\w+(\(.*\))?!?: /.test(subject);
      return markTask(plan, task.key, 'done');
    });
    try {
      if (attempt.in_worktree) await reset(run.root, await landingTree(run, attempt));
      await git(run.root, ['add', '--all']);
      const refusal = await commit(run, messageOf(subject, task, claim.agent));
      if (refusal !== undefined)
        return { by: claim, repeatable: true, reason: 'git refused the commit', feedback: FEEDBACK.hook(refusal) };
      await undoHookEdits(run);
      return undefined;
    } finally {
      await settleLanding(run, job.worker);
    }
  });
}

function messageOf(subject: string, task: Task, agent: string): string {
  const body = subject === task.text ? '' : `${task.text}\n\n`;
  return `${subject}\n\n${body}Polaris-Agent: ${agent}\n`;
}

/** Commits what is staged. If that is refused, returns what git and its hooks said. */
async function commit(run: Run, message: string): Promise<string | undefined> {
  const options = { input: message, hooks: true, signal: run.signal, timeoutMs: run.state.limits.timeout_ms };
  try {
    await git(run.root, ['commit', '--quiet', '--allow-empty', '--cleanup=whitespace', '--file=-'], options);
    return undefined;
  } catch (error) {
    // A hook's refusal is exit code 1. Any other failure is git's own, which no agent could mend.
    if (!(error instanceof GitError) || error.code !== 1) throw error;
    await git(run.root, ['reset', '--quiet']);
    return error.output;
  }
}

/** A formatter that does not stage its edits leaves them in the checkout, where they would pass for the next task's. */
async function undoHookEdits(run: Run): Promise<string> {
  const tree = await treeOf(run.root, 'HEAD', WORK_ONLY);
  await setAside(run, run.root, tree, 'in a git hook that did not stage it');
  return tree;
}

/** Brings the state into line with whether the commit was made. After a crash, a restart does this too. */
export async function settleLanding(run: Run, worker = 1): Promise<void> {
  const { state, root } = run;
  const attempt = state.attempts.find(({ id }) => id === state.landing);
  if (!attempt) return;
  const head = (await resolveCommit(root, 'HEAD')) ?? null;
  if (head !== null && head !== state.checkout.commit) return accept(run, attempt, head, worker);

  if (attempt.in_worktree) {
    await git(root, ['reset', '--quiet']);
    const isOnlyOurs = (await snapshot(root)) === (await landingTree(run, attempt));
    await (isOnlyOurs ? reset(root, state.checkout.tree) : setAside(run, root, state.checkout.tree));
  }
  await editPlan(run, (plan) => {
    state.landing = undefined;
    return markTask(plan, attempt.key, 'in_progress');
  });
}

async function accept(run: Run, attempt: Attempt, head: string, worker: number): Promise<void> {
  const { state } = run;
  const tree = await treeOf(run.root, head, WORK_ONLY);
  const task = taskOf(run, attempt);
  const { agent, turn } = claimOf(attempt);
  const record = phaseRecord(run, task.phase);
  record.authors = [...record.authors.filter((name) => name !== agent), agent];
  if (task.checks.length > 0) record.ticked.push(task.key);
  state.checkout = { ...state.checkout, commit: head, tree };
  state.baseline = attempt.baseline;
  state.spent.commits++;
  state.landing = undefined;
  if (attempt.in_worktree) attempt.landed = true;
  else endAttempt(run, attempt);
  run.save();
  recordTurnResult(run.workspace.history(), turn, true, `committed as ${head.slice(0, 10)}`);
  run.emit({ type: 'task_done', worker, task: task.text, commit: head });
}

/** Commits an approval's mark. No agent could mend a hook's objection to that, so the mark then waits in the file. */
export async function commitApproval(run: Run): Promise<void> {
  const { state, root } = run;
  if (state.approving === undefined) return;
  const isIgnored = (await gitMaybe(root, ['check-ignore', '--quiet', PLAN_FILE])) !== undefined;
  if (!isIgnored) await git(root, ['add', '--', PLAN_FILE]);
  const isStaged = (await gitMaybe(root, ['diff', '--cached', '--quiet', '--', PLAN_FILE])) === undefined;
  // After a crash, edits that are there already may be a person's.
  const wasClean = isStaged && (await snapshot(root)) === state.checkout.tree;
  const refusal = isStaged ? await commit(run, state.approving) : undefined;
  if (refusal !== undefined)
    run.warn(`a git hook refused the approval, so ${PLAN_FILE} is uncommitted: ${oneLine(refusal, 200)}`);
  else if (wasClean) state.checkout.tree = await undoHookEdits(run);
  state.checkout.commit = (await resolveCommit(root, 'HEAD')) ?? null;
  state.approving = undefined;
  run.save();
}
