import type { Database } from '../database.ts';
import { writeFact } from './facts.ts';
import { wordTables } from './words.ts';

export const COMMIT_TABLES = `
  CREATE TABLE commits (
    id INTEGER PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    subject TEXT NOT NULL,
    size INTEGER NOT NULL,
    weight REAL NOT NULL
  ) STRICT;
  CREATE TABLE touches (
    commit_id INTEGER NOT NULL,
    path TEXT NOT NULL,
    PRIMARY KEY (commit_id, path)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE activity (path TEXT PRIMARY KEY, weight REAL NOT NULL) STRICT, WITHOUT ROWID;
  ${wordTables('commit', ['subject'])}`;

export interface CommitRecord {
  hash: string;
  subject: string;
  words: string;
  paths: string[];
}

export interface Log {
  head: string | undefined;
  /** All the commits to keep, newest first. */
  hashes: readonly string[];
  /** Those of them that are not stored yet. */
  added: readonly CommitRecord[];
  /** How much a commit says about each of its files. `age` counts the commits after it. */
  weigh: (age: number, size: number) => number;
}

export function storedCommits(index: Database): Set<string> {
  return new Set(index.prepare<[], string>('SELECT hash FROM commits').pluck().all());
}

export function replaceLog(index: Database, { head, hashes, added, weigh }: Log): void {
  const insertCommit = index.prepare('INSERT INTO commits VALUES (NULL, ?, ?, ?, 0)');
  const insertWords = index.prepare('INSERT INTO commit_words (rowid, subject) VALUES (?, ?)');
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
    for (const { hash, subject, words, paths } of added) {
      const id = insertCommit.run(hash, subject, paths.length).lastInsertRowid;
      insertWords.run(id, words);
      for (const path of paths) insertTouch.run(id, path);
    }
    for (const { id, hash, size } of all.all()) {
      const age = ages.get(hash);
      if (age === undefined) for (const deletion of deletions) deletion.run(id);
      else setWeight.run(weigh(age, size), id);
    }
    index.exec(`
      DELETE FROM activity;
      INSERT INTO activity SELECT path, sum(weight) FROM touches JOIN commits ON id = commit_id GROUP BY path`);
    writeFact(index, 'head', head);
  });
  replace.immediate();
}
