import { copyFileSync, existsSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeFolder } from '../store/make-folder.ts';
import { commonFolder } from './folder.ts';
import { git } from './git.ts';

/**
 * The user's repository, but with new objects written to a folder of Polaris's own.
 * No `git gc` of theirs can prune work in progress there, and what is never committed never enters their repository.
 */
export class ObjectStore {
  readonly env: NodeJS.ProcessEnv;

  private constructor(
    /** The user's checkout. */
    readonly folder: string,
    readonly path: string,
    private readonly usersObjects: string,
  ) {
    this.env = { GIT_OBJECT_DIRECTORY: path };
  }

  static open(root: string, path: string): ObjectStore {
    const usersObjects = join(commonFolder(root), 'objects');
    makeFolder(join(path, 'info'));
    writeFileSync(join(path, 'info/alternates'), `${usersObjects}\n`);
    return new ObjectStore(root, path, usersObjects);
  }

  /** Gives the user's repository what `commit` adds to `known`, for `refer` to point a ref at. */
  async publish<T>(commit: string, known: string | null, refer: () => Promise<T>): Promise<T> {
    const listed = await git(this, [
      'rev-list',
      '--objects',
      '--no-object-names',
      commit,
      ...(known ? [`^${known}`] : []),
    ]);
    const ids = listed.split('\n').filter(Boolean);
    this.copy(ids);
    const result = await refer();
    // Until there was a ref, they could be pruned.
    this.copy(ids);
    return result;
  }

  private copy(ids: readonly string[]): void {
    for (const id of ids) {
      const [from = '', to = ''] = [this.path, this.usersObjects].map((top) => join(top, id.slice(0, 2), id.slice(2)));
      if (!existsSync(from) || existsSync(to)) continue;
      const draft = join(this.usersObjects, `tmp_obj_${id}_${process.pid}`);
      copyFileSync(from, draft);
      makeFolder(dirname(to));
      renameSync(draft, to);
    }
  }
}
