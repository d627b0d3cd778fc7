import type { Database } from '../database.ts';
import { type ChunkRecord, chunkWriter } from './chunks.ts';
import { writeFact } from './facts.ts';
import { wordTables } from './words.ts';

export const FILE_TABLES = `
  CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    stamp TEXT NOT NULL,
    hash TEXT NOT NULL,
    skipped TEXT,
    language TEXT NOT NULL,
    length INTEGER NOT NULL,
    imports TEXT NOT NULL
  ) STRICT;
  ${wordTables('path', ['folder', 'name'])}`;

/** What is known of a file without parsing it. */
export interface FileState {
  /** From the project's root. */
  path: string;
  /** Changes whenever the file may have. Empty if the file was too fresh for its times to be trusted. */
  stamp: string;
  hash: string;
  /** Why the file has no chunks. */
  skipped: string | null;
}

export interface FileRecord extends FileState {
  language: string;
  imports: string[];
  words: { folder: string; name: string };
  chunks: ChunkRecord[];
}

export interface IndexedFile {
  id: number;
  path: string;
  language: string;
  /** In terms. */
  length: number;
}

export function fileStates(index: Database): FileState[] {
  return index.prepare<[], FileState>('SELECT path, stamp, hash, skipped FROM files').all();
}

export function indexedFiles(index: Database): IndexedFile[] {
  return index.prepare<[], IndexedFile>('SELECT id, path, language, length FROM files WHERE skipped IS NULL').all();
}

export function skippedFiles(index: Database): { path: string; reason: string }[] {
  const sql = 'SELECT path, skipped AS reason FROM files WHERE skipped IS NOT NULL ORDER BY path';
  return index.prepare<[], { path: string; reason: string }>(sql).all();
}

export function importsOf(index: Database, file: number): string[] {
  const imports = index.prepare<[number], string>('SELECT imports FROM files WHERE id = ?').pluck().get(file);
  return imports ? imports.split('\n') : [];
}

export function restampFiles(index: Database, files: readonly FileState[]): void {
  const update = index.prepare<[FileState]>('UPDATE files SET stamp = :stamp WHERE path = :path AND hash = :hash');
  index.transaction(() => files.forEach((file) => update.run(file))).immediate();
}

/** Stores `files` in place of their old versions and forgets `removed`, all or nothing. */
export function replaceFiles(index: Database, files: readonly FileRecord[], removed: readonly FileState[] = []): void {
  const chunks = chunkWriter(index);
  const deleteFile = index.prepare<[string], number>('DELETE FROM files WHERE path = ? RETURNING id').pluck();
  const deleteWords = index.prepare('DELETE FROM path_words WHERE rowid = ?');
  const insertFile = index.prepare('INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)');
  const insertWords = index.prepare('INSERT INTO path_words (rowid, folder, name) VALUES (?, ?, ?)');

  function remove({ path }: FileState): void {
    const id = deleteFile.get(path);
    if (id === undefined) return;
    deleteWords.run(id);
    chunks.remove(id);
  }

  function insert(file: FileRecord): void {
    const { path, stamp, hash, skipped, language, imports, words } = file;
    const length = file.chunks.reduce((sum, chunk) => sum + chunk.length, 0);
    const id = Number(insertFile.run(path, stamp, hash, skipped, language, length, imports.join('\n')).lastInsertRowid);
    insertWords.run(id, words.folder, words.name);
    chunks.insert(id, file.chunks);
  }

  index
    .transaction(() => {
      [...removed, ...files].forEach(remove);
      files.forEach(insert);
      writeFact(index, 'embedded', undefined);
    })
    .immediate();
}
