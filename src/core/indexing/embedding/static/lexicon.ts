import { UnavailableError } from '../../../errors.ts';
import { connect } from '../../../store/database.ts';
import type { NumberType } from './numbers.ts';

/**
 * A model's vocabulary and layout as a small database. Its own tokenizer.json would have to be parsed whole,
 * which takes longer than the rest of a search.
 */
export interface Lexicon {
  readonly facts: ModelFacts;
  find(token: string): TokenRow | undefined;
}

/** Which row of the table a token has, and how much that row counts. */
export interface TokenRow {
  row: number;
  weight: number;
}

export interface ModelFacts {
  /** Of the model's files. */
  checksum: string;
  /** The byte of model.safetensors that the table starts at. */
  tableStart: number;
  numberType: NumberType;
  dimensions: number;
  maxTokens: number | null;
  maxCharacters: number | null;
  /** Null unless the tokenizer is that of uncased BERT. Then, the tokens that it takes as written, a line each. */
  bertLiterals: string | null;
}

/** Part of a lexicon's file name, so that a change of schema makes a new file. */
export const LEXICON_FORMAT = 1;

const SCHEMA = `
  CREATE TABLE facts (checksum, tableStart, numberType, dimensions, maxTokens, maxCharacters, bertLiterals);
  CREATE TABLE tokens (token TEXT PRIMARY KEY, row INTEGER NOT NULL, weight REAL NOT NULL) WITHOUT ROWID;`;

export function serializeLexicon(facts: ModelFacts, tokens: ReadonlyMap<string, TokenRow>): Buffer {
  const db = connect(':memory:', {});
  try {
    db.exec(SCHEMA);
    db.prepare(
      'INSERT INTO facts VALUES (:checksum, :tableStart, :numberType, :dimensions, :maxTokens, :maxCharacters, :bertLiterals)',
    ).run(facts);
    const insert = db.prepare('INSERT INTO tokens VALUES (?, ?, ?)');
    db.transaction(() => {
      for (const [token, { row, weight }] of tokens) insert.run(token, row, weight);
    })();
    return db.serialize();
  } finally {
    db.close();
  }
}

/** The file is never written again, so one transaction stays open and saves each look-up a lock. */
export function openLexicon(path: string): Lexicon {
  const db = connect(path, { readonly: true });
  db.exec('BEGIN');
  const facts = db.prepare<[], ModelFacts>('SELECT * FROM facts').get();
  if (!facts) throw new UnavailableError(`${path} is damaged`, 'Delete it, and it will be made again.');
  const find = db.prepare<[string], TokenRow>('SELECT row, weight FROM tokens WHERE token = ?');
  return { facts, find: (token) => find.get(token) };
}
