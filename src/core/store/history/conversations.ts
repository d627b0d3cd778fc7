import type { Database } from '../database.ts';

export const CONVERSATIONS_TABLES = `
  CREATE TABLE exchanges (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    conversation TEXT NOT NULL,
    route TEXT NOT NULL,
    session_id TEXT,
    prompt TEXT NOT NULL,
    answer TEXT NOT NULL
  ) STRICT;
  CREATE INDEX exchanges_by_conversation ON exchanges (conversation, id)`;

/** One turn of a conversation. */
export interface Exchange {
  /** Who answered, as `NAME` or `NAME/MODEL`. */
  route: string;
  /** The agent's own session. A model API has none. */
  sessionId: string | null;
  prompt: string;
  answer: string;
}

export interface ConversationListing {
  name: string;
  /** Who answered last. */
  route: string;
  turns: number;
  updatedAt: number;
}

export function addExchange(history: Database, name: string, { route, sessionId, prompt, answer }: Exchange): void {
  history
    .prepare('INSERT INTO exchanges VALUES (NULL, ?, ?, ?, ?, ?, ?)')
    .run(Date.now(), name, route, sessionId, prompt, answer);
}

export function readExchanges(history: Database, name: string): Exchange[] {
  return history
    .prepare<[string], Exchange>(
      'SELECT route, session_id AS sessionId, prompt, answer FROM exchanges WHERE conversation = ? ORDER BY id',
    )
    .all(name);
}

/** The most recent first. */
export function listConversations(history: Database): ConversationListing[] {
  // Beside max(), SQLite takes a bare column from the row that holds the maximum.
  return history
    .prepare<[], ConversationListing>(
      `SELECT conversation AS name, route, count(*) AS turns, max(at) AS updatedAt
       FROM exchanges GROUP BY conversation ORDER BY updatedAt DESC`,
    )
    .all();
}

/** Whether there was such a conversation. */
export function removeConversation(history: Database, name: string): boolean {
  return history.prepare('DELETE FROM exchanges WHERE conversation = ?').run(name).changes > 0;
}
