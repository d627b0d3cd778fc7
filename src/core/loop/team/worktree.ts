import { createHash } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { PLAN_FILE, PROJECT_CONFIG, userFolder } from '../../config/locations.ts';
import { InputError, UnavailableError } from '../../errors.ts';
import { git, resolveCommit } from '../../git/git.ts';
import { snapshotTree } from '../../git/snapshot.ts';
import { commitTree, mergeTrees } from '../../git/trees.ts';
import { replaceWorkFile } from '../../git/work-file.ts';
import { setMarks } from '../../plan/edit.ts';
import { runChild } from '../../process/run.ts';
import { oneLine } from '../../text/printable.ts';
import { endAttempt } from '../attempt.ts';
import { reset, snapshot } from '../files.ts';
import { gate, headline } from '../gate.ts';
import type { Run } from '../run.ts';
import type { Attempt } from '../state/schema.ts';
import type { Job } from './schedule.ts';

/** Outside the project, where neither its test runner nor a clean-up of it would come across another task's files. */
export function worktreeOf({ root, state }: Pick<Run, 'root' | 'state'>, { id }: Attempt): string {
  const project = `${basename(root)}-${createHash('sha256').update(root).digest('hex').slice(0, 8)}`;
  return join(userFolder('state'), 'worktrees', project, `${state.id}-${id}`);
}

export function branchOf({ state }: Run, { id }: Attempt): string {
  return `polaris/${state.id}-${id}`;
}

export function hasWorktree(run: Run, attempt: Attempt): boolean {
  return attempt.in_worktree && attempt.ready && existsSync(join(worktreeOf(run, attempt), '.git'));
}

/** Makes the task's worktree, unless it is there from an earlier run. One that was lost gets its work back. */
export async function openWorktree(job: Job): Promise<void> {
  const { run, attempt, folder } = job;
  if (!hasWorktree(run, attempt)) {
    attempt.ready = false;
    run.save();
    await run.exclusively(async () => {
      await removeWorktree(run, attempt);
      const start = run.state.checkout.commit ?? (await commitTree(run.root, attempt.origin));
      await git(run.root, ['worktree', 'add', '--quiet', '--force', '--force', '--detach', folder, start], {
        hooks: true,
      });
    });
    await reset(folder, attempt.origin);
    await setUp(job);
    const base = await snapshot(folder);
    await (run.worktreesProven ??= proveUsable(job, base));
    const { tree } = await mergeTrees(run.root, attempt.base, attempt.tree, base);
    await reset(folder, tree);
    Object.assign(attempt, { base, tree, ready: true });
    run.save();
  }
  const ownPlan = setMarks(run.plan, { task: ({ key, done }) => (done || key === attempt.key ? undefined : 'open') });
  replaceWorkFile(folder, join(folder, PLAN_FILE), ownPlan.source);
}

async function setUp({ run, folder, worker }: Job): Promise<void> {
  const { setup } = run.state.project;
  if (!setup) return;
  run.emit({ type: 'step', worker, step: 'worktree.setup' });
  const { code, stdout, stderr } = await runChild({
    command: '/bin/sh',
    args: ['-c', setup],
    cwd: folder,
    env: { ...process.env, POLARIS_ROOT: run.root },
    timeoutMs: run.state.limits.timeout_ms,
    signal: run.signal,
  });
  if (code === 0) return;
  const said = oneLine(Buffer.concat([stdout, stderr]).subarray(-400).toString());
  throw new UnavailableError(
    `worktree.setup failed${said && `: ${said}`}`,
    `Mend it in ${PROJECT_CONFIG}, or leave --jobs out.`,
  );
}

/** Without its dependencies a worktree fails every check, and agents would be paid to find out why. */
async function proveUsable({ run, attempt, folder, worker }: Job, tree: string): Promise<void> {
  if (run.state.project.gate.checks.length === 0) return;
  const report = await gate(
    run,
    { folder, worker, base: tree, tree },
    { stages: ['checks'], baseline: attempt.baseline },
  );
  if (!report.regressed) return;
  throw new InputError(
    `in a fresh worktree ${headline(report)}, unlike in this checkout`,
    `Set worktree.setup in ${PROJECT_CONFIG} to what installs the dependencies, such as npm ci.`,
  );
}

/** Commits a worktree's unmerged work to a branch of its own, and returns the branch. */
export async function keepOnBranch(run: Run, attempt: Attempt): Promise<string | undefined> {
  const folder = worktreeOf(run, attempt);
  const isThere = hasWorktree(run, attempt);
  if (isThere) attempt.tree = await snapshot(folder);
  const branch = branchOf(run, attempt);
  const tip = await resolveCommit(run.root, `refs/heads/${branch}`);
  if (attempt.landed || (attempt.tree === attempt.base && !tip)) return undefined;
  const tree = isThere ? await snapshotTree(folder) : attempt.tree;
  const parent = tip ?? (isThere ? await resolveCommit(folder, 'HEAD') : run.state.checkout.commit);
  const commit = await commitTree(run.root, tree, parent, `Unfinished: ${attempt.key.split('/').slice(2).join('/')}`);
  await git(run.root, ['update-ref', `refs/heads/${branch}`, commit]);
  return branch;
}

/** Ends an attempt and removes its worktree. Work that was not merged stays on its branch, which is returned. */
export async function retireWorktree(run: Run, attempt: Attempt): Promise<string | undefined> {
  const kept = await keepOnBranch(run, attempt);
  // A worktree that a crash leaves half removed must not be taken for work.
  attempt.ready = false;
  run.save();
  await run.exclusively(async () => {
    await removeWorktree(run, attempt);
    if (!kept) await git(run.root, ['update-ref', '-d', `refs/heads/${branchOf(run, attempt)}`]);
  });
  endAttempt(run, attempt);
  run.save();
  return kept;
}

async function removeWorktree(run: Run, attempt: Attempt): Promise<void> {
  const folder = worktreeOf(run, attempt);
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  // `git worktree prune` would also forget the user's own worktrees on disks that are not mounted now.
  const registry = await git(run.root, ['rev-parse', '--path-format=absolute', '--git-path', 'worktrees']);
  rmSync(join(registry, basename(folder)), { recursive: true, force: true, maxRetries: 5 });
}
