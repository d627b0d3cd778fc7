import { join } from 'node:path';
import { type Context, openContext } from '../context.ts';
import { git } from '../git/git.ts';
import { ObjectStore } from '../git/objects.ts';
import { commitTree, listTree } from '../git/trees.ts';
import { openTemporaryFolder, type TemporaryFolder } from '../process/temporary.ts';
import { Sandbox } from '../sandbox/sandbox.ts';
import { SECOND } from '../text/units.ts';
import { declaresDependencies } from '../workspace/declared.ts';
import { Pool } from '../workspace/pool.ts';
import { type Files, LocalHost } from './host.ts';
import type { Opening } from './messages.ts';
import { ObjectExchange } from './objects.ts';

const OUTPUT_EVERY = 10 * SECOND;

/** What a launch works with: a repository that holds only the trees that it is sent, and a pool that goes with it. */
export class FarSide {
  readonly objects: ObjectExchange;
  readonly host: LocalHost;
  private readonly commits = new Map<string, string>();

  private constructor(
    readonly context: Context,
    private readonly pool: Pool,
    private readonly home: TemporaryFolder,
  ) {
    this.objects = new ObjectExchange(pool.store);
    this.host = new LocalHost(context, pool, OUTPUT_EVERY);
  }

  static async open(opening: Opening, signal: AbortSignal, warn: (message: string) => void): Promise<FarSide> {
    const { objectFormat, settings, setup, isSandboxed, timeoutMs } = opening;
    const home = await openTemporaryFolder('worker');
    const root = join(home.path, 'project');
    await git(home.path, ['init', '--quiet', '--template=', `--object-format=${objectFormat}`, root]);
    // The launcher's engine decides how many turns a machine takes.
    process.env.POLARIS_ACP_LLM_CONCURRENCY = '999';
    const here = await openContext(root);
    const context = { ...here, config: { ...here.config, user: { ...here.config.user, settings } } };
    const store = ObjectStore.open(root, join(root, '.git/polaris/objects'));
    const sandbox = isSandboxed ? new Sandbox(context.config, warn) : undefined;
    const pool = await Pool.open(context, store, {
      installs: true,
      setup,
      sandbox,
      timeoutMs,
      signal,
      isTemporary: true,
    });
    return new FarSide(context, pool, home);
  }

  /** History does not travel, so a commit of the base stands in for the one at `head`. */
  async withOwnHead<T extends Files>(files: T): Promise<T> {
    const { head, base, tree } = files;
    const { store } = this.pool;
    this.objects.note(base, tree);
    if (this.commits.size === 0) await this.noteInstalled(base);
    const commit = this.commits.get(base) ?? (await commitTree(store, base));
    this.commits.set(base, commit);
    return { ...files, head: { ...head, commit } };
  }

  async close(): Promise<void> {
    await this.pool.close();
    this.context.close();
    await this.home.remove();
  }

  /** The machine, or `worktree.setup`, is trusted to have what the first base declares. */
  private async noteInstalled(base: string): Promise<void> {
    const { store } = this.pool;
    const manifests = [...(await listTree(store, base)).keys()].filter(declaresDependencies);
    if (manifests.length === 0) return;
    await git(store, ['read-tree', base]);
    await git(store, ['checkout-index', '-z', '--stdin'], { input: manifests.join('\0') });
  }
}
