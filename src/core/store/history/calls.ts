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

export const NO_TOKENS: Usage = {
  inputTokens: 0,
  outputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  estimated: false,
};

export function sumUsage(parts: readonly Usage[]): Usage {
  const sum = (key: Exclude<keyof Usage, 'estimated'>) => parts.reduce((total, part) => total + part[key], 0);
  return {
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    cacheReadTokens: sum('cacheReadTokens'),
    cacheWriteTokens: sum('cacheWriteTokens'),
    estimated: parts.some(({ estimated }) => estimated),
  };
}

export interface CallRecord {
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
  /** What the agent said that the call cost, or the proxy worked out. Other calls are priced when they are reported. */
  costUsd?: number;
  requestBytes?: number;
  responseBytes?: number;
}

export function recordCall(history: Database, { usage, ...call }: CallRecord): void {
  const absent = { model: null, taskType: null, costUsd: null, requestBytes: null, responseBytes: null };
  history
    .prepare(
      `INSERT INTO calls VALUES (NULL, :at, :agent, :model, :stage, :taskType, :status, :cached, round(:latencyMs),
         :inputTokens, :outputTokens, :cacheReadTokens, :cacheWriteTokens, :estimated, :costUsd,
         :requestBytes, :responseBytes)`,
    )
    .run({ ...absent, ...call, ...usage, at: Date.now(), cached: +call.cached, estimated: +usage.estimated });
}

export type PastCall = CallRecord & { at: number };

type CallRow = [
  at: number,
  agent: string,
  model: string | null,
  stage: string,
  taskType: TaskType | null,
  status: string,
  cached: number,
  latencyMs: number,
  inputTokens: number,
  outputTokens: number,
  cacheReadTokens: number,
  cacheWriteTokens: number,
  estimated: number,
  costUsd: number | null,
  requestBytes: number | null,
  responseBytes: number | null,
];

/** The calls from a time on, oldest first. */
export function callsSince(history: Database, since: number): PastCall[] {
  const select = history.prepare<[number], CallRow>(
    `SELECT at, agent, model, stage, task_type, status, cached, latency_ms, input_tokens, output_tokens,
       cache_read_tokens, cache_write_tokens, estimated, cost_usd, request_bytes, response_bytes
     FROM calls WHERE at >= ? ORDER BY at`,
  );
  // The driver makes arrays twice as fast as objects, and a history can hold 100,000 calls.
  return Array.from(select.raw().iterate(since), callOf);
}

function callOf([
  at,
  agent,
  model,
  stage,
  taskType,
  status,
  cached,
  latencyMs,
  inputTokens,
  outputTokens,
  cacheReadTokens,
  cacheWriteTokens,
  estimated,
  costUsd,
  requestBytes,
  responseBytes,
]: CallRow): PastCall {
  return {
    at,
    agent,
    model: model ?? undefined,
    stage,
    taskType: taskType ?? undefined,
    status,
    cached: cached === 1,
    latencyMs,
    usage: { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, estimated: estimated === 1 },
    costUsd: costUsd ?? undefined,
    requestBytes: requestBytes ?? undefined,
    responseBytes: responseBytes ?? undefined,
  };
}
