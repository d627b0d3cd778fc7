import { InputError } from '../../errors.ts';
import type { Database } from '../database.ts';

export const NOTES_TABLE = `
  CREATE TABLE notes (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    author TEXT NOT NULL,
    text TEXT NOT NULL
  ) STRICT`;

/** A note goes into every later prompt, whole. */
export const MAX_NOTE_LENGTH = 1000;

/** Something that a person or an agent wants later turns to know. */
export interface Note {
  at: number;
  author: string;
  text: string;
}

export function addNote(history: Database, author: string, text: string): void {
  if (!text.trim()) throw new InputError('the note is empty', 'Say what later turns should know.');
  if (text.length > MAX_NOTE_LENGTH) {
    throw new InputError(
      `the note is over the limit of ${MAX_NOTE_LENGTH} characters`,
      'Shorten it, or name a file in it.',
    );
  }
  history.prepare('INSERT INTO notes VALUES (NULL, ?, ?, ?)').run(Date.now(), author, text.trim());
}

/** The latest notes, oldest first. */
export function latestNotes(history: Database, limit: number): Note[] {
  return history
    .prepare<[number], Note>('SELECT at, author, text FROM notes ORDER BY id DESC LIMIT ?')
    .all(limit)
    .reverse();
}
