import { Interrupted, PolarisError } from '../../core/errors.ts';
import { type Answer, ModelError, type TurnEvent } from '../../core/models/types.ts';
import type { Usage } from '../../core/store/history/calls.ts';
import { oneLine, printable } from '../../core/text/printable.ts';
import type { Terminal } from '../terminal.ts';

export type TurnFormat = 'text' | 'final' | 'json' | 'events';

/** Why an answer that came is a failure all the same. */
export interface TurnFailure {
  fault: 'schema' | 'strict' | 'refusal' | 'limit';
  message: string;
}

const PLAN_MARKS: Record<string, string> = { completed: '[x]', in_progress: '[>]' };
const TITLE_WIDTH = 200;

/** Shows a turn as it happens: the answer on stdout, and the agent's activity on stderr. */
export class TurnView {
  /** A person is watching, and no other job shares the terminal, so text is shown as it comes. */
  streams = false;
  /** The line that streamed text has left unfinished. */
  private openLine: 'text' | 'thinking' | undefined;
  /** For a pipe: the end of the text, which is held until its line is whole, so that parallel jobs don't break it. */
  private unfinished = '';
  private readonly tools = new Map<string, string>();

  constructor(
    private readonly terminal: Terminal,
    private readonly format: TurnFormat,
    private readonly showsThinking: boolean,
  ) {}

  readonly show = (event: TurnEvent): void => {
    const { terminal } = this;
    if (this.format === 'events') terminal.json(eventJson(event));
    if (event.type === 'warning') {
      this.breakLine();
      terminal.warn(event.message);
    } else if (this.format === 'events') return;
    else if (event.type === 'text') this.showText(this.format === 'text' ? event.text : '');
    else if (event.type === 'thinking') this.showThinking(event.text);
    else for (const line of this.activityLines(event)) this.note(line);
  };

  note(line: string): void {
    this.breakLine();
    this.terminal.note(this.terminal.stderr.style.dim(line));
  }

  /** Makes way for a line on stderr, without adding to the answer on stdout. */
  readonly breakLine = (): void => {
    const { stdout, stderr } = this.terminal;
    if (this.openLine === 'thinking' || (this.openLine && stdout.isTerminal && stderr.isTerminal)) stderr.write('\n');
    this.openLine = undefined;
  };

  /** With a schema, `typed` has the JSON that fits it, if there is any. It stays text, which rounds no number. */
  finish(answer: Answer, error?: TurnFailure, typed?: { json: string | undefined }, more?: object): void {
    const { terminal, format } = this;
    if (format === 'final' && !typed) this.showText(answer.finalText);
    this.endText();
    if (format === 'final' && typed?.json) terminal.print(typed.json);
    if (format !== 'json' && format !== 'events') return;
    const type = format === 'events' ? 'result' : undefined;
    const result = JSON.stringify({ type, ...answerJson(answer), ...more, error });
    terminal.print(typed ? `${result.slice(0, -1)},"value":${typed.json ?? 'null'}}` : result);
  }

  fail(error: unknown): void {
    // Some agents send a fault's own words as text, just before the error.
    if (error instanceof ModelError && error.message.includes(oneLine(this.unfinished))) this.unfinished = '';
    this.endText();
    if (this.format !== 'events' || !(error instanceof PolarisError) || error instanceof Interrupted) return;
    const fault = error instanceof ModelError ? error.fault : error.kind;
    this.terminal.json({ type: 'error', fault, message: error.message });
  }

  private endText(): void {
    const { terminal } = this;
    terminal.progress(undefined);
    if (this.openLine === 'thinking') this.breakLine();
    if (this.unfinished || this.openLine) terminal.print(this.unfinished);
    this.openLine = undefined;
    this.unfinished = '';
  }

  private showText(text: string): void {
    if (!text) return;
    if (this.openLine === 'thinking') this.breakLine();
    // A pipe gets the very bytes, so that a patch or a script arrives whole.
    const all = this.unfinished + (this.terminal.stdout.isTerminal ? printable(text) : text);
    const end = this.streams ? all.length : all.lastIndexOf('\n') + 1;
    if (end > 0) this.terminal.write(all.slice(0, end));
    this.unfinished = all.slice(end);
    this.openLine = this.streams && !all.endsWith('\n') ? 'text' : undefined;
  }

  private showThinking(text: string): void {
    if (!this.showsThinking) return;
    if (this.openLine === 'text') this.breakLine();
    const { stderr } = this.terminal;
    this.terminal.progress(undefined);
    stderr.write(stderr.style.dim.italic(printable(text)));
    this.openLine = text.endsWith('\n') ? undefined : 'thinking';
  }

  private activityLines(event: TurnEvent): string[] {
    if (event.type === 'waiting') return [oneLine(event.message)];
    if (event.type === 'plan')
      return event.entries.map(({ text, status }) => `${PLAN_MARKS[status] ?? '[ ]'} ${oneLine(text, TITLE_WIDTH)}`);
    if (event.type === 'permission')
      return [`${event.allowed ? 'allowed' : 'refused'} ${event.kind}: ${oneLine(event.title, TITLE_WIDTH)}`];
    if (event.type !== 'tool') return [];
    const line = `• ${oneLine(event.title, TITLE_WIDTH)}${event.status === 'failed' ? ' (failed)' : ''}`;
    const isNew = this.tools.get(event.id) !== line;
    this.tools.set(event.id, line);
    return isNew ? [line] : [];
  }
}

function answerJson(answer: Answer) {
  return {
    agent: answer.agent,
    model: answer.model ?? null,
    text: answer.text,
    final_text: answer.finalText,
    refused: answer.refused,
    stop_reason: answer.stopReason,
    cached: answer.cached,
    usage: usageJson(answer.usage, answer.costUsd),
    forbidden_writes: answer.forbiddenWrites,
  };
}

export function eventJson(event: TurnEvent): object {
  if (event.type === 'usage') return { type: 'usage', ...usageJson(event.usage, event.costUsd) };
  if (event.type !== 'tool') return event;
  const { polarisTool, ...tool } = event;
  return { ...tool, polaris_tool: polarisTool ?? null };
}

function usageJson(usage: Usage, costUsd: number | undefined) {
  return {
    input_tokens: usage.inputTokens,
    output_tokens: usage.outputTokens,
    cache_read_tokens: usage.cacheReadTokens,
    cache_write_tokens: usage.cacheWriteTokens,
    estimated: usage.estimated,
    cost_usd: costUsd ?? null,
  };
}
