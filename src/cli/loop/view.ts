import { Interrupted } from '../../core/errors.ts';
import type { LoopEvent } from '../../core/loop/events.ts';
import type { LoopEnding } from '../../core/loop/loop.ts';
import type { Approver } from '../../core/models/types.ts';
import { inForeground } from '../../core/process/foreground.ts';
import { isAttended, terminalApprover } from '../approval.ts';
import type { Terminal } from '../terminal.ts';
import { eventJson } from '../views/turn.ts';
import { linesOf } from './lines.ts';
import { FRAME_MS, LiveStatus } from './live.ts';
import type { LoopFlags } from './manual.ts';
import { nextCommand, renderSummary } from './summary.ts';

type Format = Pick<LoopFlags, 'events'> & Partial<Pick<LoopFlags, 'jobs'>>;

/** Shows a loop: a log on stderr with live lines under it on a terminal, or JSON Lines. Then the summary. */
export class LoopView {
  private readonly live = new LiveStatus();
  private redraw: NodeJS.Timeout | undefined;
  private prompts: Promise<unknown> = Promise.resolve();
  private isPrompting = false;

  private constructor(
    private readonly terminal: Terminal,
    private readonly flags: Format,
    private readonly isLive: boolean,
  ) {}

  /** A background job's live lines would be drawn over whatever the person is typing. */
  static async open(terminal: Terminal, flags: Format): Promise<LoopView> {
    return new LoopView(terminal, flags, terminal.stderr.isTerminal && (await inForeground()));
  }

  readonly show = (event: LoopEvent): void => {
    const { terminal, flags } = this;
    const said = event.type === 'activity' ? event.event : event;
    if (said.type === 'warning') terminal.warn(said.message);
    if (flags.events)
      return terminal.json(event.type === 'activity' ? { ...event, event: eventJson(event.event) } : event);

    for (const line of linesOf(event, terminal.stderr.style, (flags.jobs ?? 1) > 1)) terminal.note(line);
    if (!this.isLive) return;
    this.live.follow(event);
    this.redraw ??= setInterval(() => this.isPrompting || terminal.progress(this.live.lines()), FRAME_MS).unref();
  };

  /** Asks the person at the terminal, one request at a time. Undefined if nobody is there. */
  async approver(): Promise<Approver | undefined> {
    if (!(await isAttended())) return undefined;
    const ask = terminalApprover(this.terminal, () => (this.isPrompting = true));
    return (action, signal) => {
      const reply = this.prompts.then(() => ask(action, signal)).finally(() => (this.isPrompting = false));
      this.prompts = Promise.allSettled([reply]);
      return reply;
    };
  }

  finish({ summary, error }: LoopEnding, flags: LoopFlags): void {
    const { terminal } = this;
    this.close();
    if (error && !(error instanceof Interrupted)) terminal.error(error.message, error.advice);
    const next = nextCommand(summary, error, flags);
    if (flags.events) terminal.json({ type: 'summary', ...summary, next });
    else if (flags.json) terminal.json({ ...summary, next });
    else terminal.print(`\n${renderSummary(summary, next, terminal.stdout)}`);
  }

  close(): void {
    clearInterval(this.redraw);
  }
}
