import { Interrupted, PolarisError } from '../../core/errors.ts';
import { type Answer, ModelError, type TurnEvent } from '../../core/models/types.ts';
import type { Usage } from '../../core/store/history/calls.ts';
import { oneLine, printable } from '../../core/text/printable.ts';
import type { Terminal } from '../terminal.ts';

export type TurnFormat = 'text' | 'json' | 'events';

const PLAN_MARKS: Record<string, string> = { completed: '[x]', in_progress: '[>]' };
const TITLE_WIDTH = 200;

/** Shows a turn as it happens: the answer on stdout, and the agent's activity on stderr. */
export class TurnView {
  /** How many of the agent's requests have been refused. */
  refusals = 0;
  /** The line that streamed text has left unfinished. */
  private openLine: 'text' | 'thinking' | undefined;
  private answerEndsLine = true;
  private readonly tools = new Map<string, string>();

  constructor(
    private readonly terminal: Terminal,
    private readonly format: TurnFormat,
    private readonly showsThinking: boolean,
  ) {}

  readonly show = (event: TurnEvent): void => {
    const { terminal } = this;
    if (event.type === 'permission' && !event.allowed) this.refusals++;
    if (this.format === 'events') terminal.json(eventJson(event));
    if (event.type === 'warning') {
      this.breakLine();
      terminal.warn(event.message);
    } else if (this.format === 'events') return;
    else if (event.type === 'text') this.showText(event.text);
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

  finish(answer: Answer): void {
    this.endText();
    if (this.format === 'json') this.terminal.json(answerJson(answer));
    if (this.format === 'events') this.terminal.json({ type: 'result', ...answerJson(answer) });
  }

  fail(error: unknown): void {
    this.endText();
    if (this.format !== 'events' || !(error instanceof PolarisError) || error instanceof Interrupted) return;
    const fault = error instanceof ModelError ? error.fault : error.kind;
    this.terminal.json({ type: 'error', fault, message: error.message });
  }

  private endText(): void {
    const { terminal } = this;
    terminal.progress(undefined);
    if (this.openLine === 'thinking') this.breakLine();
    if (terminal.stdout.isTerminal ? this.openLine : !this.answerEndsLine) terminal.print();
    this.openLine = undefined;
    this.answerEndsLine = true;
  }

  private showText(text: string): void {
    if (this.format !== 'text') return;
    if (this.openLine === 'thinking') this.breakLine();
    // A pipe gets the very bytes, so that a patch or a script arrives whole.
    this.terminal.write(this.terminal.stdout.isTerminal ? printable(text) : text);
    this.answerEndsLine = text.endsWith('\n');
    this.openLine = this.answerEndsLine ? undefined : 'text';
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

function answerJson({ agent, model, text, stopReason, cached, usage, costUsd, forbiddenWrites }: Answer) {
  return {
    agent,
    model: model ?? null,
    text,
    stop_reason: stopReason,
    cached,
    usage: usageJson(usage, costUsd),
    forbidden_writes: forbiddenWrites,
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
