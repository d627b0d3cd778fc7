import { fastForward } from '../../checkout/fast-forward.ts';
import { PLAN_FILE } from '../../config/locations.ts';
import { applyDeltas, type Delta, withTopFile } from '../../git/deltas.ts';
import { git, gitMaybe } from '../../git/git.ts';
import { readHead } from '../../git/head.ts';
import { branchTip, isAncestor } from '../../git/repository.ts';
import { summariseDiff } from '../../git/trees.ts';
import { readPlanSource } from '../../plan/file.ts';
import { findTask, type Plan } from '../../plan/plan.ts';
import { withLayout } from '../../plan/reconcile.ts';
import { findLeaks } from '../../secrets/leaks.ts';
import { recordTurnResult } from '../../store/history/turns.ts';
import { oneLine } from '../../text/printable.ts';
import { listSome } from '../../text/units.ts';
import { Hooks } from '../../workspace/hooks.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { prepareAcceptance, withPlanOf } from '../branch/follow.ts';
import type { Run } from '../run/run.ts';
import type { Landing } from '../state/schema.ts';
import { syncPlan } from '../steer/edits.ts';
import { formatMessage, isConventional, type Message, withTrailers } from './message.ts';

export interface Proposal extends Pick<Landing, 'tree' | 'task' | 'baseline'> {
  /** The commit that `tree` was gated on. */
  parent: string | null;
  plan: Plan;
  message: Message;
  /** Whether the pre-commit hook is asked, and whether its edits are wanted. */
  preCommit?: 'mends' | 'judges';
}

export type Committed =
  | { result: 'committed'; commit: string; files: string[] }
  /** The branch is no longer at the parent. */
  | { result: 'moved' }
  | { result: 'in_the_way'; commit: string; what: string[]; paths: string[] }
  | { result: 'refused'; output: string }
  /** A hook has edited the files, which have yet to pass as they are now, or has laid the plan out anew. */
  | { result: 'mended'; tree: string };

/** The steps of `git commit`, with the user's hooks, identity and signing, but for a given tree and parent. */
export class Committer {
  private constructor(
    private readonly run: Run,
    private readonly hooks: Hooks,
    private readonly signs: boolean,
    readonly isPlanIgnored: boolean,
  ) {}

  static async open(run: Run): Promise<Committer> {
    const [hooks, signs, ignored] = await Promise.all([
      Hooks.open(run.pool.origin),
      gitMaybe(run.root, ['config', '--type=bool', 'commit.gpgSign']),
      gitMaybe(run.root, ['check-ignore', '--quiet', PLAN_FILE]),
    ]);
    return new Committer(run, hooks, signs === 'true', ignored !== undefined);
  }

  /** What a commit holds: the files of `tree`, and the plan unless git ignores that. */
  async withPlan(tree: string, plan: Plan): Promise<string> {
    const { run } = this;
    if (run.options.isAlone) return withPlanOf(run, run.state.checkout.commit, tree);
    return this.isPlanIgnored ? tree : withTopFile(run.objects, tree, PLAN_FILE, plan.source);
  }

  /** Makes a commit, and moves the loop's branch to it if that is still at the parent. */
  async commit(proposal: Proposal): Promise<Committed> {
    const { run, hooks, signs } = this;
    const { parent, tree, plan, message, task, baseline } = proposal;
    const approvals = run.state.approvals.length;
    const whole = await this.withPlan(tree, plan);
    const approved = hooks.has('pre-commit', 'prepare-commit-msg', 'commit-msg')
      ? await this.inWorkspace(whole, parent, (workspace) => this.askHooks(workspace, whole, proposal))
      : formatMessage(message);
    if (typeof approved !== 'string') return approved;

    const args = ['commit-tree', signs ? '--gpg-sign' : '--no-gpg-sign', ...(parent ? ['-p', parent] : []), whole];
    const input = (await run.context.secrets()).mask(withTrailers(approved, message.trailers));
    const commit = await git(run.objects, args, {
      input,
      signal: run.signal,
      timeoutMs: run.state.limits.timeout_ms,
      hooks: signs,
    });
    const outcome = await run.branchQueue.run(async (): Promise<Committed> => {
      if (run.state.checkout.commit !== parent) return { result: 'moved' };
      const landing = { commit, subject: message.subject, tree, task, baseline, approvals };
      run.store.update((state) => (state.landing = landing));
      return finishLanding(run, landing, run.options.isAlone ?? false);
    });
    await syncPlan(run);
    return outcome;
  }

  /** As in git, this hook has no say. */
  async afterCommit(commit: string): Promise<void> {
    const { hooks } = this;
    if (hooks.has('post-commit'))
      await this.inWorkspace(commit, commit, (workspace) => hooks.run('post-commit', [], workspace));
  }

  private inWorkspace<T>(tree: string, commit: string | null, use: (workspace: Workspace) => Promise<T>): Promise<T> {
    const { pool, state } = this.run;
    return pool.with('gate', async (workspace) => {
      await workspace.checkOut(tree, { head: { branch: state.checkout.branch, commit } });
      return use(workspace);
    });
  }

  /** They see the message without our trailers, which are nobody's to mend. */
  private async askHooks(
    workspace: Workspace,
    whole: string,
    { tree, message, preCommit }: Proposal,
  ): Promise<string | Committed> {
    const { refusal, edits = [] } = preCommit ? await this.hooks.preCommit(workspace, whole) : {};
    const mended = preCommit === 'mends' ? await this.takeMends(workspace, tree, edits) : undefined;
    if (mended) return { result: 'mended', tree: mended };
    if (refusal !== undefined) return { result: 'refused', output: refusal };
    const approved = await this.hooks.approve(workspace, formatMessage(message));
    return 'refusal' in approved ? { result: 'refused', output: approved.refusal } : approved.message;
  }

  /** Undefined if the hook has changed nothing that counts. */
  private async takeMends({ folder }: Workspace, tree: string, edits: readonly Delta[]): Promise<string | undefined> {
    const { objects, store, tasks, state, context } = this.run;
    const before = tasks.plan.source;
    if (!this.run.options.isAlone && edits.some(({ path }) => path === PLAN_FILE))
      store.edit((records) => ({ ...records, plan: withLayout(records.plan, readPlanSource(folder) ?? '') }));
    const mended = await applyDeltas(
      objects,
      tree,
      edits.filter(({ path }) => path !== PLAN_FILE && !state.by_products?.includes(path)),
    );
    const isTaken = mended !== tree && (await findLeaks(objects, await context.secrets(), tree, mended)).length === 0;
    return isTaken ? mended : tasks.plan.source === before ? undefined : tree;
  }
}

/** Finishes a landing that a crash cut short. If that can't be done, the task is committed anew. */
export async function resumeLanding(run: Run): Promise<void> {
  const { landing, checkout } = run.state;
  if (!landing) return;
  const tip = checkout.branch === null ? (await readHead(run.root)).commit : await branchTip(run.root, checkout.branch);
  await finishLanding(run, landing, await isAncestor(run.objects, landing.commit, tip ?? null));
}

export async function finishLanding(run: Run, landing: Landing, hasMoved: boolean): Promise<Committed> {
  const { objects, tasks, signal, warn } = run;
  const { checkout, own_branch } = run.state;
  const { commit, subject, tree, baseline } = landing;
  const advanced = hasMoved
    ? undefined
    : await fastForward(objects, { from: checkout, commit, subject, movesPlan: own_branch }, { signal, warn });
  if (advanced && advanced.result !== 'advanced') {
    run.store.update((state) => (state.landing = undefined));
    return advanced.result === 'moved' ? advanced : { ...advanced, commit };
  }

  const phase = landing.task && findTask(tasks.plan, landing.task.key)?.phase;
  const task = phase === undefined ? undefined : landing.task;
  const [{ paths, diff }, accept] = await Promise.all([
    summariseDiff(objects, checkout.tree, tree),
    prepareAcceptance(run, { ...checkout, commit, tree }, landing.task && (phase ?? '')),
  ]);
  const claimed = task && tasks.record(task.key).state;
  run.store.update((state) => {
    accept(state);
    Object.assign(state, { baseline, landing: undefined, approvals: state.approvals.slice(landing.approvals) });
    for (const { key, evidence } of landing.receipts ?? []) tasks.noteEvidence(key, evidence);
    if (task?.is === 'undone') tasks.undo(task.key, commit);
    if (task?.is !== 'done') return;
    state.unannounced = `"${oneLine(subject, 60)}" was committed as ${commit.slice(0, 7)}: ${listSome(paths, 20) || 'no files'}`;
    state.spent.commits++;
    state.conventional = isConventional(subject);
    tasks.finish(task.key, { commit, diff, evidence: task.evidence, owes: task.owes });
  });
  if (claimed?.status === 'claimed')
    recordTurnResult(run.context.history(), claimed.claim.turn, true, `committed as ${commit.slice(0, 10)}`);
  return { result: 'committed', commit, files: paths };
}
