import { cpSync, existsSync, lstatSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { PLAN_FILE, STATE_FOLDER } from '../config/locations.ts';
import { git, GitError } from '../git/git.ts';
import { type Head, storedHead } from '../git/head.ts';
import { listTree } from '../git/trees.ts';
import { isSecretFile } from '../secrets/names.ts';
import { makeFolder } from '../store/make-folder.ts';
import { isWithin } from '../text/paths.ts';
import { dropCopiedResources, isBuildCache } from './builds.ts';
import { Copies } from './copies.ts';
import { Dependencies } from './dependencies.ts';
import { isPackages } from './inventory.ts';
import type { Origin } from './origin.ts';
import { Relocation } from './relocation.ts';
import { isReachable, remove } from './system.ts';
import { type Stored, WorkingCopy } from './working-copy.ts';

/**
 * No agent is ever let into a gate's workspace, and no worker into an exam's, so nothing but a tree passes from one to
 * the other. A search needs no dependencies.
 */
export type Role = 'agent' | 'exam' | 'gate' | 'search';

export interface View {
  /** What its own repository has checked out. */
  head: Head;
  /** The difference from HEAD is left out of its index, as an agent would expect. */
  isUnstaged?: boolean;
  /** Which of the user's ignored files it gets. By default, those that `.worktreeinclude` names. */
  ignored?: readonly string[];
  /** Any secret in those is masked. */
  isMasked?: boolean;
  /** Its repository gets none of the user's refs, which may lead to the change. */
  isBlind?: boolean;
}

/** What has become of a workspace's files. `ignored` is what was made or edited there, and is not in the tree. */
export interface Snapshot extends Stored {
  /** If its repository has been moved to another commit of the user's: that commit, which the files were edited from. */
  fork?: string;
}

/** A folder that is Polaris's own. A tree goes in, and a tree comes out. */
export class Workspace {
  readonly folder: string;
  /** What it holds, unless something has run there since. */
  tree: string | undefined;
  private readonly files: WorkingCopy;
  private readonly dependencies: Dependencies;
  private readonly ignored: Copies;
  private relocation: Relocation;
  private commit: string | null | undefined;
  private isUsed = true;

  constructor(
    private readonly origin: Origin,
    /** The folder around it, which has its records. */
    readonly slot: string,
    readonly role: Role,
  ) {
    this.folder = join(slot, 'files', basename(origin.root));
    this.files = new WorkingCopy(origin.store, this.folder, join(slot, 'index'));
    this.dependencies = new Dependencies(origin, { folder: this.folder, slot, files: this.files });
    this.ignored = new Copies(this.folder, join(slot, 'ignored.json'));
    this.relocation = new Relocation(new Map([[origin.root, this.folder]]));
  }

  /** The next tree is somebody else's, and gets nothing of what the last has left but its build caches. */
  handOver(): void {
    this.isUsed = true;
    this.tree = undefined;
  }

  async checkOut(tree: string, view: View): Promise<void> {
    const { origin, files, dependencies } = this;
    this.tree = undefined;
    const [template, inventory] = await Promise.all([
      origin.template(),
      this.role === 'search' ? undefined : origin.inventory(),
    ]);
    const sources = [...(inventory?.dependencies ?? [])].map(
      ([path, source]) => [source, join(this.folder, path)] as const,
    );
    this.relocation = new Relocation(
      new Map([
        ...[origin.root, ...(inventory?.siblings ?? [])].map((root) => [root, this.folder] as const),
        ...sources.filter(([source]) => !isWithin(origin.root, source)),
      ]),
    );
    const giveRepository = () =>
      files.giveRepository(
        view.isBlind ? { ...template, refs: '' } : template,
        { head: view.head, objects: [origin.store.path], ignored: this.provided },
        view.isUnstaged,
      );

    await this.layOut(tree);
    const paths = [...(await listTree(origin.store, tree)).keys()];
    const wanted = (view.ignored ?? inventory?.included ?? []).filter(
      (entry) => !paths.some((path) => isWithin(entry, path)),
    );
    const isFirst = this.isUsed;
    if (isFirst) await this.clean(paths);
    await this.bringIgnored(wanted, paths);
    await giveRepository();
    this.isUsed = false;
    if (isFirst && inventory && (await dependencies.provide(paths, this.relocation, wanted))) {
      // An install may have rewritten a lock file.
      await files.checkOut(tree, this.relocation, this.provided);
      await this.bringIgnored(wanted, paths);
      await giveRepository();
    }
    if (view.isMasked) await this.mask();
    this.tree = tree;
    this.commit = view.head.commit;
  }

  /** The plan is left out, and so are new files at the paths `without`. */
  async snapshot(without: readonly string[] = []): Promise<Snapshot> {
    const { provided, dependencies, ignored: copies, folder } = this;
    const isProvided = (path: string) => provided.some((entry) => isWithin(entry, path));
    makeFolder(folder);
    const [stored, ...edited] = await Promise.all([
      this.files.store((path) => path === PLAN_FILE || isProvided(path) || without.includes(path)),
      copies.altered(copies.paths),
      dependencies.copies.altered(dependencies.copies.paths.filter((path) => !isPackages(folder, path))),
    ]);
    const isLitter = (path: string) =>
      path === PLAN_FILE ||
      isPackages(folder, path) ||
      isBuildCache(folder, path) ||
      /(?:^|\/)__pycache__$|\.(?:log|pyc|tsbuildinfo)$/.test(path) ||
      (/(?:^|\/)\.[^/]+(?:\/|$)/.test(path) && !isSecretFile(path));
    const made = stored.ignored.filter(
      (path) => !isLitter(path) && !provided.some((entry) => isWithin(entry, path) || isWithin(path, entry)),
    );
    const fork = await this.forkPoint();
    this.tree = fork ? undefined : stored.tree;
    return { ...stored, fork, ignored: [...made, ...edited.flat()] };
  }

  /** Lays texts over its files. Returns the function that takes them away again. */
  overlay(texts: ReadonlyMap<string, string>): () => void {
    const put = (path: string, content: string | Buffer | undefined, mode?: number) => {
      if (!isReachable(this.folder, path)) return;
      const file = join(this.folder, path);
      rmSync(file, { recursive: true, force: true });
      makeFolder(dirname(file));
      if (content !== undefined) writeFileSync(file, content, { mode });
    };
    const before = [...texts].map(([path, text]) => {
      const stats = isReachable(this.folder, path)
        ? lstatSync(join(this.folder, path), { throwIfNoEntry: false })
        : undefined;
      const old = stats?.isFile() ? { content: readFileSync(join(this.folder, path)), mode: stats.mode } : undefined;
      put(path, text, old?.mode);
      return { path, ...old };
    });
    return () => before.forEach(({ path, content, mode }) => put(path, content, mode));
  }

  /** Where the user's folder of hooks is, for a commit here. A hook finds the project by its own path. */
  async hooksFrom(source: string): Promise<string> {
    const { gitFolder } = await this.origin.template();
    const place = isWithin(gitFolder, source) ? join(this.folder, '.git/hooks') : this.relocation.ofText(source);
    if (existsSync(place) || !existsSync(source) || !isReachable(this.folder, relative(this.folder, place)))
      return place;
    cpSync(realpathSync(source), place, { recursive: true, verbatimSymlinks: true });
    await this.relocation.ofCopy(realpathSync(source), place, 'all');
    return place;
  }

  /** The variables for a program that runs here. None of them leads to the user's sources. */
  environment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    return this.relocation.ofEnvironment(env);
  }

  /** Of the few variables that an agent gets, only this one could lead there. */
  agentVariables(): Record<string, string> {
    const { PATH } = this.environment({ PATH: process.env.PATH });
    return PATH && PATH !== process.env.PATH ? { PATH } : {};
  }

  private get provided(): string[] {
    return [...this.dependencies.copies.paths, ...this.ignored.paths];
  }

  private async forkPoint(): Promise<string | undefined> {
    // Git is not asked, since an agent has written its config.
    const head = storedHead(join(this.folder, '.git'))?.commit;
    if (!head || head === this.commit) return undefined;
    const env = { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(this.folder, '.git/objects')) };
    const args = ['rev-list', '--boundary', '--first-parent', head, '--not', '--all'];
    const own = await git(this.origin.store, args, { env }).catch((error: unknown) => {
      // Its objects have been removed.
      if (error instanceof GitError) return head;
      throw error;
    });
    const fork = own ? /^-(\w+)/m.exec(own)?.[1] : head;
    return fork === this.commit ? undefined : fork;
  }

  /** A workspace that has been left in a state that git can't write over is begun again. */
  private async layOut(tree: string): Promise<void> {
    try {
      await this.files.checkOut(tree, this.relocation, this.provided);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      for (const name of ['files', 'index']) await remove(join(this.slot, name));
      this.isUsed = true;
      await this.files.checkOut(tree, this.relocation, this.provided);
    }
  }

  private async clean(paths: readonly string[]): Promise<void> {
    const { folder, role } = this;
    // A copy that the tree has since taken the place of is no longer one.
    for (const copies of [this.dependencies.copies, this.ignored])
      copies.forget(copies.paths.filter((entry) => paths.some((path) => isWithin(entry, path))));
    const index =
      role === 'gate' || role === 'exam'
        ? []
        : ['index.db', 'index.db-wal', '.gitignore'].map((name) => join(STATE_FOLDER, name));
    await this.files.clean([...this.provided, ...index], (path) => {
      if (isBuildCache(folder, path)) dropCopiedResources(join(folder, path));
      return isBuildCache(folder, path);
    });
  }

  private async bringIgnored(wanted: readonly string[], tracked: readonly string[]): Promise<void> {
    const { origin, ignored: copies, dependencies } = this;
    const made = existsSync(dependencies.madeSecrets) ? readdirSync(dependencies.madeSecrets) : [];
    const sources = new Map(
      [
        ...wanted.map((path) => [path, join(origin.root, path)] as const),
        ...made.map((name) => [decodeURIComponent(name), join(dependencies.madeSecrets, name)] as const),
      ].filter(([path]) => !tracked.includes(path)),
    );
    const stale = await copies.altered(copies.paths, sources);
    await copies.discard(stale);
    if ((await copies.bring(sources, this.relocation, origin.options.signal, 'all')) || stale.length > 0)
      await copies.seal();
  }

  /** That alters the copies, so the next run gets new ones. */
  private async mask(): Promise<void> {
    const secrets = await this.origin.context.secrets();
    const files = this.ignored.paths.flatMap((entry) => {
      const path = join(this.folder, entry);
      const inside = lstatSync(path, { throwIfNoEntry: false })?.isDirectory()
        ? readdirSync(path, { recursive: true, encoding: 'utf8' })
        : [''];
      return inside.map((name) => join(entry, name));
    });
    const texts = files
      .filter((path) => isSecretFile(path) && lstatSync(join(this.folder, path), { throwIfNoEntry: false })?.isFile())
      .map(
        (path) =>
          [
            path,
            secrets.withFile(join(this.folder, path)).mask(readFileSync(join(this.folder, path), 'utf8')),
          ] as const,
      );
    this.overlay(new Map(texts));
  }
}
