import { existsSync, lstatSync, readdirSync, readlinkSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readStatus, storeFiles } from '../change/snapshot.ts';
import { gitFolder } from '../git/folder.ts';
import { folderOf, git, GitError, type Repository, withVariables } from '../git/git.ts';
import { asText, gitRaw, onDisk, type RawPath } from '../git/paths.ts';
import { copyIndex } from '../git/scratch-index.ts';
import { listTree, MODES } from '../git/trees.ts';
import { makeFolder } from '../store/make-folder.ts';
import { isFile, readText } from '../text/files.ts';
import { isWithin } from '../text/paths.ts';
import { MB } from '../text/units.ts';
import { type Contents, readTemplate, type Template, writeRepository } from './own-repository.ts';
import type { Relocation } from './relocation.ts';
import { remove, submodulesOf, withoutSlash } from './system.ts';

/** A workspace holds the whole tree, however little of it the user has checked out. */
const READ_TREE = ['read-tree', '--reset', '--no-recurse-submodules', '--no-sparse-checkout'];

export interface Stored {
  tree: string;
  /** What git ignores there. */
  ignored: string[];
  /** Clones of other repositories, which no tree can hold. */
  clones: string[];
  /** Nor can it hold an edit in one of these. */
  editedSubmodules: string[];
}

/**
 * The tracked files of a workspace, or of one of its submodules. Git reads and writes them as the user's repository
 * would, with its filters and their keys, through an index that lies outside the workspace.
 */
export class WorkingCopy {
  readonly files: Repository;
  private submodules = new Map<string, WorkingCopy>();
  /** The symlinks that were made to lead elsewhere, and where. */
  private readonly relinked = new Map<string, string>();

  constructor(
    private readonly source: Repository,
    private readonly folder: string,
    private readonly index: string,
  ) {
    const swapped = { GIT_DIR: gitFolder(folderOf(source)), GIT_WORK_TREE: folder, GIT_INDEX_FILE: index };
    this.files = withVariables({ folder, env: typeof source === 'string' ? {} : source.env }, swapped);
  }

  /** Only files that differ are written, since build tools go by a file's time. */
  async checkOut(tree: string, relocation: Relocation, kept: readonly string[] = []): Promise<void> {
    makeFolder(this.folder);
    rmSync(`${this.index}.lock`, { force: true });
    const [listing] = await Promise.all([listTree(this.source, tree), git(this.files, [...READ_TREE, '-u', tree])]);
    this.submodules = new Map();
    for (const [path, { mode, id }] of listing) {
      if (mode === MODES.symlink) this.relink(path, relocation);
      if (mode === MODES.submodule) await this.fillSubmodule(path, id, relocation, kept);
    }
  }

  /** Its index is the tree's, or HEAD's if the difference is to be unstaged. */
  async giveRepository(template: Template, contents: Contents, isUnstaged = false): Promise<void> {
    await writeRepository(this.folder, template, contents);
    const index = join(this.folder, '.git/index');
    copyIndex(this.index, index);
    const { commit } = contents.head;
    if (isUnstaged && commit)
      await git(this.files, [...READ_TREE, '-i', commit], {
        env: { GIT_INDEX_FILE: index },
      });
  }

  async untracked(): Promise<RawPath[]> {
    return (await gitRaw(this.files, ['ls-files', '-z', '--others', '--directory'])).map(withoutSlash);
  }

  /** Removes all that is not tracked, but for `kept` and what `isKept`. */
  async clean(kept: readonly string[] = [], isKept: (path: string) => boolean = () => false): Promise<void> {
    const pending = await this.untracked();
    for (const raw of pending) {
      const path = asText(raw);
      const isFolder = lstatSync(onDisk(this.folder, raw), { throwIfNoEntry: false })?.isDirectory();
      if (kept.includes(path) || (isFolder && isKept(path))) continue;
      if (isFolder && kept.some((each) => isWithin(path, each)))
        pending.push(...readdirSync(onDisk(this.folder, raw), 'latin1').map((name) => `${raw}/${name}`));
      else await remove(onDisk(this.folder, raw));
    }
  }

  /** The files as a tree, without new ones that are `isLeftOut`. */
  async store(isLeftOut: (path: string) => boolean): Promise<Stored> {
    const { changed, untracked, ignored } = await readStatus(this.files);
    const links = untracked.map(asText).filter((path) => this.leadsToUsersFiles(path));
    const added = untracked.filter((path) => !isLeftOut(withoutSlash(asText(path))) && !links.includes(asText(path)));
    const nested = added.filter((path) => path.endsWith('/')).map((path) => withoutSlash(asText(path)));
    const others = nested.filter((path) => !submodulesOf(this.folder).includes(path));
    // Generators run `git init` in the folder that they make. Its files are the work.
    const generated = others.filter((path) => !isClone(join(this.folder, path)));
    for (const path of generated) await remove(join(this.folder, path, '.git'));
    if (generated.length > 0) return this.store(isLeftOut);

    const editedSubmodules: string[] = [];
    for (const [path, submodule] of this.submodules)
      if (existsSync(submodule.folder) && (await readStatus(submodule.files)).changed.length > 0)
        editedSubmodules.push(path);
    const paths = [
      ...changed.filter((path) => !this.isAsRelinked(asText(path))),
      ...added.map(withoutSlash).filter((path) => !others.includes(asText(path))),
    ];
    return {
      tree: await storeFiles(this.files, paths),
      ignored: [...ignored.map(withoutSlash), ...links],
      clones: others,
      editedSubmodules,
    };
  }

  /** Such a link stands in for a folder that git ignores, and would take that folder's place in the checkout. */
  private leadsToUsersFiles(path: string): boolean {
    const link = join(this.folder, path);
    const isLink = !path.endsWith('/') && lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink();
    const target = isLink ? resolve(dirname(link), readlinkSync(link)) : this.folder;
    return isWithin(folderOf(this.source), target) && !isWithin(this.folder, target);
  }

  private relink(path: string, relocation: Relocation): void {
    const link = join(this.folder, path);
    // A link out of the project by `..` leads nowhere here, and so to none of the user's files.
    if (!lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() || !readlinkSync(link).startsWith('/')) return;
    relocation.ofLink(link, link);
    this.relinked.set(path, readlinkSync(link));
  }

  private isAsRelinked(path: string): boolean {
    const link = join(this.folder, path);
    const isLink =
      this.relinked.has(path) &&
      existsSync(join(link, '..')) &&
      lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink();
    return Boolean(isLink) && readlinkSync(link) === this.relinked.get(path);
  }

  /** It comes from the user's checkout, which needs no network and has commits that were never pushed. */
  private async fillSubmodule(
    path: string,
    commit: string,
    relocation: Relocation,
    kept: readonly string[],
  ): Promise<void> {
    const source = join(folderOf(this.source), path);
    if (!gitFolder(source)) return;
    const submodule = new WorkingCopy(source, join(this.folder, path), `${this.index}-${encodeURIComponent(path)}`);
    try {
      await submodule.checkOut(commit, relocation);
    } catch (error) {
      // The user's clone lacks that commit, and their own checks would lack its files too.
      if (error instanceof GitError) return;
      throw error;
    }
    await submodule.clean(kept.flatMap((each) => (isWithin(path, each) ? each.slice(path.length + 1) : [])));
    await submodule.giveRepository(await readTemplate(source), {
      head: { branch: null, commit },
      objects: [],
      ignored: [],
    });
    this.submodules.set(path, submodule);
  }
}

/** A linked worktree is one too. Git is not asked, since an agent has written its config. */
function isClone(repository: string): boolean {
  const config = join(repository, '.git/config');
  return !isFile(config) || /^\s*\[remote /m.test(readText(config, MB) ?? '');
}
