import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { installedFile } from '../installation.ts';
import type { Turn } from '../models/turn.ts';
import { type CallRecord, sumUsage } from '../store/history/calls.ts';
import { parseJson } from '../text/json.ts';
import type { Agent } from './registry.ts';

/** Names the file in which polaris-proxy reports an agent's calls, in place of recording them itself. */
export const METER_VARIABLE = 'POLARIS_METER';

const count = z.int();
const report = z.object({
  model: z.optional(z.string()),
  usage: z.object({
    inputTokens: count,
    outputTokens: count,
    cacheReadTokens: count,
    cacheWriteTokens: count,
    estimated: z.boolean(),
  }),
  costUsd: z.optional(z.number()),
  requestBytes: z.optional(count),
  responseBytes: z.optional(count),
});

export function reportToMeter(file: string, call: CallRecord): void {
  appendFileSync(file, `${JSON.stringify(call)}\n`);
}

/** Whether the agent's command is written with the proxy in it. */
export function startsProxy({ command, args }: Agent): boolean {
  return /(^|[\s/])polaris[- ]proxy\s/.test([command, ...args].join(' '));
}

export function behindProxy({ command, args }: Agent): Pick<Agent, 'command' | 'args'> {
  return { command: process.execPath, args: [installedFile('bin/polaris-proxy'), '--', command, ...args] };
}

/** A new meter, if the agent runs behind the proxy. */
export function meterFor(agent: Agent): Meter | undefined {
  return agent.settings.proxy || startsProxy(agent) ? new Meter() : undefined;
}

/** Gathers what the proxy measures for an agent. A turn stays one call in the history, with the proxy's figures. */
export class Meter {
  private readonly folder = mkdtempSync(join(tmpdir(), 'polaris-meter-'));
  readonly file = join(this.folder, 'calls.jsonl');
  private charged = 0;

  constructor() {
    writeFileSync(this.file, '');
  }

  /** Puts the calls since the last turn in place of the agent's own figures. */
  charge(turn: Turn): void {
    const lines = readFileSync(this.file, 'utf8').split('\n').slice(this.charged, -1);
    this.charged += lines.length;
    const calls = lines.flatMap((line) => report.safeParse(parseJson(line)).data ?? []);
    if (calls.length === 0) {
      if (turn.text)
        turn.warn(`no call of ${turn.request.route.name}'s came through the proxy, so its own counts were kept`);
      return;
    }

    const sum = (key: 'requestBytes' | 'responseBytes' | 'costUsd') =>
      calls.reduce((total, call) => total + (call[key] ?? 0), 0);
    turn.reportedUsage = sumUsage(calls.map(({ usage }) => usage));
    turn.sizes = { requestBytes: sum('requestBytes'), responseBytes: sum('responseBytes') };
    if (calls.every(({ costUsd }) => costUsd !== undefined)) turn.costUsd = sum('costUsd');
    // Side calls, such as for a title, go to a smaller model with a shorter prompt.
    turn.model = calls.toSorted((a, b) => b.usage.inputTokens - a.usage.inputTokens)[0]?.model ?? turn.model;
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}
