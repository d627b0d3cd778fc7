import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PLAN_FILE } from '../config/locations.ts';
import { listIgnored } from '../git/checkout.ts';
import { git, gitList } from '../git/git.ts';
import { snapshotTree } from '../git/snapshot.ts';
import { commitTree } from '../git/trees.ts';
import { openTemporaryFolder, type TemporaryFolder } from '../process/temporary.ts';
import { hideToolFolders, toolFolders } from '../qa/checks/tool-folders.ts';
import { runSetupCommand } from '../qa/copy/setup.ts';
import { isWithin } from '../qa/projects/project.ts';
import { Sandbox } from '../sandbox/sandbox.ts';
import { replaceFile } from '../store/replace-file.ts';
import { openContext, type Context } from '../context.ts';
import type { Files, Opening } from './messages.ts';
import { ObjectExchange } from './objects.ts';

/** A worker's own repository, which holds only the trees that it has been sent. */
export class Camp {
  readonly objects: ObjectExchange;
  /** What git ignored once the set-up had run. Undefined until then. */
  private installed: string[] | undefined;

  private constructor(
    readonly context: Context,
    private readonly opening: Opening,
    private readonly home: TemporaryFolder,
  ) {
    this.objects = new ObjectExchange(context.root);
  }

  static async open(opening: Opening): Promise<Camp> {
    const home = await openTemporaryFolder('worker');
    const folder = join(home.path, 'project');
    await git(home.path, ['init', '--quiet', '--template=', `--object-format=${opening.objectFormat}`, folder]);
    // The launcher's engine decides how many turns a machine takes.
    process.env.POLARIS_ACP_LLM_CONCURRENCY = '999';
    const context = await openContext(folder);
    const user = { ...context.config.user, settings: opening.settings };
    return new Camp({ ...context, config: { ...context.config, user } }, opening, home);
  }

  /** Makes the folder hold `tree`, over a commit of `base`, which it returns. */
  async show({ base, tree }: Files, signal: AbortSignal, warn: (message: string) => void): Promise<string> {
    const { root } = this.context;
    this.objects.note(base, tree);
    const commit = await commitTree(root, base);
    const lay = async () => {
      await git(root, ['read-tree', '--reset', '-u', tree]);
      await git(root, ['clean', '-ffdq']);
    };
    await git(root, ['update-ref', '--no-deref', 'HEAD', commit]);
    await lay();
    if (!this.installed) {
      await this.setUp(signal, warn);
      await this.ignoreLitter();
      await lay();
      this.installed = await listIgnored(this.context.root);
    }
    await git(root, ['read-tree', '--reset', base]);
    return commit;
  }

  /** What a turn made and git ignores would not be in the commit, so the checks must do without it. */
  async removeStrays(): Promise<void> {
    const { root } = this.context;
    const fresh = (await listIgnored(this.context.root)).filter(
      (path) => !this.installed?.includes(path) && !/(?:^|\/)(?:\.[^/]+|vendor)\//.test(path),
    );
    const tools = toolFolders(
      root,
      fresh.flatMap((path) => [path, `${path}pyvenv.cfg`].filter((each) => existsSync(join(root, each)))),
      [],
    );
    for (const path of fresh)
      if (!tools.some((folder) => isWithin(folder, path))) rmSync(join(root, path), { recursive: true, force: true });
  }

  async snapshot({ tree }: Files): Promise<string> {
    const { root } = this.context;
    await hideToolFolders(root, await gitList(root, ['ls-tree', '-r', '-z', '--name-only', tree]));
    return snapshotTree(root, { without: [PLAN_FILE] });
  }

  remove(): Promise<void> {
    this.context.close();
    return this.home.remove();
  }

  /** What the set-up has made is nobody's work. */
  private async ignoreLitter(): Promise<void> {
    const { root } = this.context;
    const made = await gitList(root, ['ls-files', '-z', '--others', '--exclude-standard', '--directory']);
    replaceFile(join(root, '.git/info/exclude'), made.map((path) => `/${path.replace(/[\\*?[]/g, '\\$&')}\n`).join(''));
  }

  private async setUp(signal: AbortSignal, warn: (message: string) => void): Promise<void> {
    const { root: folder, config } = this.context;
    const { setup, isSandboxed, timeoutMs } = this.opening;
    const enclosure = isSandboxed ? new Sandbox(config, warn).enclosure({ folder }) : undefined;
    if (setup) await runSetupCommand(setup, { folder, root: folder, timeoutMs, signal, enclosure });
  }
}
