import { column, type Database } from '../database.ts';
import { writeFact } from './facts.ts';
import { phrase, wordTables } from './words.ts';

export const COMMIT_TABLES = `
  CREATE TABLE commits (
    id INTEGER PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    subject TEXT NOT NULL,
    length INTEGER NOT NULL,
    size INTEGER NOT NULL,
    weight REAL NOT NULL
  ) STRICT;
  CREATE TABLE touches (
    commit_id INTEGER NOT NULL,
    path TEXT NOT NULL,
    PRIMARY KEY (commit_id, path)
  ) STRICT, WITHOUT ROWID;
  ${wordTables('commit', ['message'])}`;

export interface CommitRecord {
  hash: string;
  subject: string;
  /** Of its message. */
  terms: string[];
  paths: string[];
}

export interface Log {
  head: string | undefined;
  /** All the commits to keep, newest first. */
  hashes: readonly string[];
  /** Those of them that are not stored yet. */
  added: readonly CommitRecord[];
  /** How much a commit says about each of its files. `age` counts the commits after it. */
  weightOf: (age: number, size: number) => number;
}

export interface StoredCommit {
  id: number;
  subject: string;
  /** In distinct terms. */
  length: number;
  weight: number;
  /** Those of its files that are in the index. */
  files: number[];
}

export function countCommits(index: Database): number {
  return index.prepare<[], number>('SELECT count(*) FROM commits').pluck().get() ?? 0;
}

export function commitsSaying(index: Database, term: string): number[] {
  return column(index, 'SELECT rowid FROM commit_words(?)', phrase([term]));
}

/** A commit with no file in the index is left out. */
export function commitsById(index: Database, ids: readonly number[]): StoredCommit[] {
  const rows = index
    .prepare<[string], Omit<StoredCommit, 'files'> & { files: string }>(
      `SELECT commits.id, subject, commits.length, weight, group_concat(files.id) AS files
       FROM commits JOIN touches ON commit_id = commits.id JOIN files USING (path)
       WHERE commits.id IN (SELECT value FROM json_each(?)) GROUP BY commits.id`,
    )
    .all(JSON.stringify(ids));
  return rows.map((row) => ({ ...row, files: row.files.split(',').map(Number) }));
}

export function storedCommits(index: Database): Set<string> {
  return new Set(column<string>(index, 'SELECT hash FROM commits'));
}

export function replaceLog(index: Database, { head, hashes, added, weightOf }: Log): void {
  const insertCommit = index.prepare('INSERT INTO commits VALUES (NULL, ?, ?, ?, ?, 0)');
  const insertWords = index.prepare('INSERT INTO commit_words (rowid, message) VALUES (?, ?)');
  const insertTouch = index.prepare('INSERT OR IGNORE INTO touches VALUES (?, ?)');
  const all = index.prepare<[], { id: number; hash: string; size: number }>('SELECT id, hash, size FROM commits');
  const setWeight = index.prepare('UPDATE commits SET weight = ? WHERE id = ?');
  const deletions = [
    'DELETE FROM commits WHERE id = ?',
    'DELETE FROM commit_words WHERE rowid = ?',
    'DELETE FROM touches WHERE commit_id = ?',
  ].map((sql) => index.prepare(sql));
  const ages = new Map(hashes.map((hash, age) => [hash, age]));

  const replace = index.transaction(() => {
    for (const { hash, subject, terms, paths } of added) {
      const id = insertCommit.run(hash, subject, new Set(terms).size, paths.length).lastInsertRowid;
      insertWords.run(id, terms.join(' '));
      for (const path of paths) insertTouch.run(id, path);
    }
    for (const { id, hash, size } of all.all()) {
      const age = ages.get(hash);
      if (age === undefined) for (const deletion of deletions) deletion.run(id);
      else setWeight.run(weightOf(age, size), id);
    }
    writeFact(index, 'head', head);
  });
  replace.immediate();
}
