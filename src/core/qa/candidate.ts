import { join } from 'node:path';
import { type Change, readChange } from '../change/change.ts';
import { snapshotCheckout } from '../change/snapshot.ts';
import type { Context } from '../context.ts';
import { ObjectStore } from '../git/objects.ts';
import { type Head, readHead } from '../git/head.ts';
import { resolveCommit } from '../git/git.ts';
import { openTemporaryFolder } from '../process/temporary.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { Secrets } from '../secrets/secrets.ts';
import type { Pool } from '../workspace/pool.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { isWatched } from './guard/scope.ts';
import type { ChangeRequest, GateRequest } from './request.ts';

/** The change that the gate judges, and where its files are. */
export interface Candidate {
  change: Change;
  /** The workspace that has them. Undefined if they are the user's own, or if nothing is to be run. */
  workspace: Workspace | undefined;
  /** What git ignores among the user's own files. */
  ignored: readonly string[];
  /** The checks' sandbox, if they have one. */
  sandbox: Sandbox | undefined;
  /** What a workspace's repository is to have checked out. */
  head(): Promise<Head>;
  pool(): Promise<Pool>;
}

export async function sandboxFor(
  { config }: Context,
  { isSandboxed, policy, onEvent }: GateRequest,
): Promise<Sandbox | undefined> {
  if (!isSandboxed && policy !== 'sandbox') return undefined;
  return new (await import('../sandbox/sandbox.ts')).Sandbox(config, (message) =>
    onEvent?.({ type: 'warning', message }),
  );
}

export async function withCandidate<T>(
  context: Context,
  request: ChangeRequest,
  judge: (candidate: Candidate) => Promise<T>,
): Promise<T> {
  const { base, submitted, stages, prove } = request;
  const sandbox = await sandboxFor(context, request);
  if (!submitted) return withUsersFiles(context, request, sandbox, judge);

  const { pool, head, tree, ignored } = submitted;
  const rest = { ignored: [], sandbox, head: () => Promise.resolve(head), pool: () => Promise.resolve(pool) };
  if (!prove && stages.every((stage) => stage === 'review'))
    return judge({ ...rest, workspace: undefined, change: await readChange(pool.store, base, tree) });
  return pool.with('gate', async (workspace) => {
    await workspace.checkOut(tree, { head, ignored });
    return judge({ ...rest, workspace, change: await readChange(pool.store, base, tree, workspace.folder) });
  });
}

/** The user's files as the gate would take them now, stored in their repository so that they can be a later base. */
export async function snapshotFiles(root: string): Promise<string> {
  return (await snapshotCheckout(root, { isWatched, without: (await Secrets.find(root, [])).files })).tree;
}

/** Nothing is written to the user's repository, and no workspace is opened before one is needed. */
async function withUsersFiles<T>(
  context: Context,
  { base, signal }: ChangeRequest,
  sandbox: Sandbox | undefined,
  judge: (candidate: Candidate) => Promise<T>,
): Promise<T> {
  const { root } = context;
  const objects = await openTemporaryFolder('objects');
  let pool: Promise<Pool> | undefined;
  try {
    const store = ObjectStore.open(root, join(objects.path, 'objects'));
    const secrets = await context.secrets();
    const { tree, ignored } = await snapshotCheckout(store, { isWatched, without: secrets.files });
    const openPool = async () =>
      (await import('../workspace/pool.ts')).Pool.open(context, store, { installs: false, sandbox, signal });
    return await judge({
      change: await readChange(store, base, tree, root),
      workspace: undefined,
      ignored,
      sandbox,
      head: async () => ({ branch: (await readHead(root)).branch, commit: (await resolveCommit(root, base)) ?? null }),
      pool: () => (pool ??= openPool()),
    });
  } finally {
    await pool?.then(
      (opened) => opened.close(),
      () => undefined,
    );
    await objects.remove();
  }
}
