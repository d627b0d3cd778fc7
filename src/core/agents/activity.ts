import type { SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Turn } from '../models/turn.ts';
import type { Action } from '../models/types.ts';
import { denialIn } from '../sandbox/denial.ts';
import { lentToolOf } from './lent-server.ts';
import { type TokenCounts, tokenCounts } from './replies.ts';
import { type TypedFailure, typedFailureIn } from './typed-failure.ts';
import { usageOf } from './usage.ts';

export const FOLLOWED_UPDATES = [
  'agent_message_chunk',
  'agent_thought_chunk',
  'plan',
  'tool_call',
  'tool_call_update',
  'usage_update',
  'notice',
  'session_info_update',
] as const;

/** Turns an agent's updates into a turn's events. */
export class Activity {
  /** What the agent says that its session has cost so far. */
  sessionCostUsd: number | undefined;
  private readonly calls = new Map<string, ToolCallUpdate>();
  private readonly reports: TokenCounts[] = [];
  /** The text so far ends in the middle of a line, and a tool call has come since. */
  private interrupted = false;
  private midLine = false;

  /** What an adapter has said went wrong. */
  failure: TypedFailure | undefined;
  /** A message that reads as the agent's own error. It is an answer after all if anything follows it. */
  suspect = '';

  constructor(
    private readonly turn: Turn,
    private readonly errorText: RegExp | undefined,
    private readonly isSandboxed: boolean,
  ) {}

  follow(update: SessionUpdate): void {
    const { turn } = this;
    if (update.sessionUpdate === 'agent_message_chunk') {
      if (update.content.type === 'text') this.hear(update.content.text);
      this.count(update._meta?.usage);
    } else if (update.sessionUpdate === 'agent_thought_chunk') {
      if (update.content.type === 'text') turn.emit({ type: 'thinking', text: update.content.text });
    } else if (update.sessionUpdate === 'plan') {
      turn.emit({ type: 'plan', entries: update.entries.map(({ content, status }) => ({ text: content, status })) });
    } else if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      this.track(update);
    } else if (update.sessionUpdate === 'usage_update') {
      if (update.cost?.currency === 'USD') this.sessionCostUsd = update.cost.amount;
    } else if (update.sessionUpdate === 'session_info_update') {
      const failure = typedFailureIn(update._meta);
      if (failure?.severity === 'error') this.failure = failure;
      else if (failure) turn.warn(`${turn.request.route.name}: ${failure.title}`);
    } else if (update.sessionUpdate === 'notice' && update.severity !== 'info') {
      turn.warn([`${turn.request.route.name}: ${update.title}`, update.description].filter(Boolean).join(': '));
    }
  }

  /** An update holds only what changed, in its `_meta` too. This gives the whole call. */
  merge(update: ToolCallUpdate): ToolCallUpdate {
    const changes = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
    const { toolCallId } = update;
    const before = this.calls.get(toolCallId);
    const _meta = { ...before?._meta, ...update._meta };
    const call = { ...before, ...Object.fromEntries(changes), toolCallId, _meta };
    this.calls.set(toolCallId, call);
    return call;
  }

  private track(update: ToolCallUpdate): void {
    const before = this.calls.get(update.toolCallId);
    const call = this.merge(update);
    if (!before) {
      this.hear('');
      Object.assign(this.turn, { isBetweenMessages: true, usedTools: true });
      this.interrupted ||= this.midLine;
    }
    const { title, kind, paths } = actionOf(call);
    if (/edit|delete|move/.test(kind)) this.turn.editedPaths.push(...paths);
    const denial =
      this.isSandboxed && denialIn(JSON.stringify([update.content, update.rawOutput]).replaceAll('\\n', '\n'));
    if (denial) this.turn.deny(denial);
    const status = call.status ?? 'pending';
    this.turn.emit({ type: 'tool', id: call.toolCallId, title, kind, status, polarisTool: lentToolOf(call) });
  }

  private hear(text: string): void {
    const held = this.suspect;
    this.suspect = this.errorText?.test(text.trim()) ? held + text : '';
    if (!this.suspect) this.say(held + text);
  }

  /** What is said before and after a tool call is two messages, though nothing in the text parts them. */
  private say(text: string): void {
    if (!text) return;
    this.turn.emit({ type: 'text', text: this.interrupted && /^\S/.test(text) ? `\n\n${text}` : text });
    this.interrupted = false;
    this.midLine = text.trimEnd() === text;
  }

  /** Qwen Code reports each model call's tokens beside a chunk. */
  private count(report: unknown): void {
    if (report === undefined) return;
    const { data } = tokenCounts.safeParse(report);
    if (data) this.reports.push(data);
    this.turn.reportedUsage = usageOf(this.reports);
  }
}

export function actionOf({ title, name, kind, locations, content, rawInput }: ToolCallUpdate): Action {
  const diffs = content?.filter((part) => part.type === 'diff') ?? [];
  const input = rawInput === undefined ? '' : JSON.stringify(rawInput);
  return {
    title: title || name || 'a tool',
    kind: kind ?? 'other',
    paths: [...new Set([...(locations ?? []), ...diffs].map(({ path }) => path))],
    detail: diffs.length > 0 ? diffs.map(({ newText }) => newText).join('\n') : input,
  };
}
