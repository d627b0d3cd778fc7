import { wordTables } from './words.ts';

export const COMMIT_TABLES = `
  CREATE TABLE commits (
    id INTEGER PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    at INTEGER NOT NULL,
    subject TEXT NOT NULL,
    paths TEXT NOT NULL
  ) STRICT;
  ${wordTables('commit', ['subject'])}`;
