import type { Database } from '../store/database.ts';
import { countChunks } from '../store/index/chunks.ts';
import type { IndexedFile } from '../store/index/files.ts';
import { type Role, roleOf } from './roles.ts';

/** The index as one search sees it. */
export class Corpus {
  readonly files: ReadonlyMap<number, IndexedFile>;
  readonly chunkCount: number;
  private readonly roles = new Map<number, Role>();

  constructor(
    readonly index: Database,
    files: readonly IndexedFile[],
  ) {
    this.files = new Map(files.map((file) => [file.id, file]));
    this.chunkCount = countChunks(index);
  }

  pathOf(file: number): string {
    return this.files.get(file)?.path ?? '';
  }

  roleOf(file: number): Role {
    const role = this.roles.get(file) ?? roleOf(this.pathOf(file));
    this.roles.set(file, role);
    return role;
  }

  readonly isSource = (file: number): boolean => this.roleOf(file) === 'source';
}
