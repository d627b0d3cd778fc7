import type { TaskType } from '../../config/vocabulary.ts';
import type { Database } from '../database.ts';

export const CALLS_TABLE = `
  CREATE TABLE calls (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    agent TEXT NOT NULL,
    model TEXT,
    stage TEXT NOT NULL,
    task_type TEXT,
    status TEXT NOT NULL,
    cached INTEGER NOT NULL,
    latency_ms INTEGER NOT NULL,
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cache_read_tokens INTEGER NOT NULL,
    cache_write_tokens INTEGER NOT NULL,
    estimated INTEGER NOT NULL,
    cost_usd REAL,
    request_bytes INTEGER,
    response_bytes INTEGER
  ) STRICT;
  CREATE INDEX calls_by_time ON calls (at)`;

export interface Usage {
  /** All input, including what was read from or written to the provider's prompt cache. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  /** The counts come from the length of the text, because the model gave none. */
  estimated: boolean;
}

export interface Call {
  /** An agent's or a provider's name. */
  agent: string;
  model?: string;
  /** What the call was for: `ask`, `work`, `proxy`, or one of Polaris's own stages. */
  stage: string;
  taskType?: TaskType;
  /** The stop reason, or the kind of failure. */
  status: string;
  cached: boolean;
  latencyMs: number;
  usage: Usage;
  /** What the agent itself said that the call cost. Other calls are priced when they are reported. */
  costUsd?: number;
  requestBytes?: number;
  responseBytes?: number;
}

export function recordCall(history: Database, { usage, ...call }: Call): void {
  const absent = { model: null, taskType: null, costUsd: null, requestBytes: null, responseBytes: null };
  history
    .prepare(
      `INSERT INTO calls VALUES (NULL, :at, :agent, :model, :stage, :taskType, :status, :cached, round(:latencyMs),
         :inputTokens, :outputTokens, :cacheReadTokens, :cacheWriteTokens, :estimated, :costUsd,
         :requestBytes, :responseBytes)`,
    )
    .run({ ...absent, ...call, ...usage, at: Date.now(), cached: +call.cached, estimated: +usage.estimated });
}
