import type { Database } from '../database.ts';

export const NOTES_TABLE = `
  CREATE TABLE notes (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    author TEXT NOT NULL,
    text TEXT NOT NULL
  ) STRICT`;

/** Something that a person or an agent wants later turns to know. */
export interface Note {
  at: number;
  author: string;
  text: string;
}

export function addNote(history: Database, author: string, text: string): void {
  history.prepare('INSERT INTO notes VALUES (NULL, ?, ?, ?)').run(Date.now(), author, text);
}

/** The latest notes, oldest first. */
export function latestNotes(history: Database, limit: number): Note[] {
  return history
    .prepare<[number], Note>('SELECT at, author, text FROM notes ORDER BY id DESC LIMIT ?')
    .all(limit)
    .reverse();
}
