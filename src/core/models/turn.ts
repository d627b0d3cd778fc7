import { LimitError } from '../errors.ts';
import { type CallRecord, NO_TOKENS, type Usage } from '../store/history/calls.ts';
import { estimateTokens, formatBytes, formatDuration, MB, MINUTE, timerDelay } from '../text/units.ts';
import { type Answer, type ModelRequest, type StopReason, type TurnEvent, TurnTimeout } from './types.ts';

const DEFAULT_SILENCE = 15 * MINUTE;
const MAX_ANSWER_LENGTH = 16 * MB;

/** An agent or a model API. */
export interface Respondent {
  /** The settings that shape its answers, for the cache's key. */
  readonly identity: unknown;
  answer(turn: Turn): Promise<StopReason>;
  /** Ends whatever a request with `keepOpen` left running. */
  close(): Promise<void>;
}

/** One call in progress. It keeps the time, and gathers what arrives, so that even a failed call can be accounted for. */
export class Turn {
  /** Aborted by the caller or by a limit, with the error to throw as the reason. */
  readonly signal: AbortSignal;
  text = '';
  finalText = '';
  readonly refused: Answer['refused'] = [];
  readonly denials: string[] = [];
  /** A tool has been called since the last text. */
  isBetweenMessages = false;
  usedTools = false;
  /** The files that its tools said that they would change. */
  readonly editedPaths: string[] = [];
  model: string | undefined;
  /** The prompt as it was sent. Empty until then. */
  sent = '';
  reportedUsage: Usage | undefined;
  costUsd: number | undefined;
  /** Known only behind the proxy. */
  sizes: Pick<CallRecord, 'requestBytes' | 'responseBytes'> = {};
  forbiddenWrites: string[] = [];

  private thinkingTokens = 0;
  private readonly controller = new AbortController();
  private readonly deadline: NodeJS.Timeout | undefined;
  private silence: NodeJS.Timeout | undefined;
  private waits = 0;
  private readonly follow = () => this.controller.abort(this.request.signal.reason);

  constructor(readonly request: ModelRequest) {
    this.signal = this.controller.signal;
    this.model = request.route.model;
    request.signal.addEventListener('abort', this.follow);
    this.deadline = this.limit(request.timeoutMs, 'timed out after');
    this.heard();
  }

  emit(event: TurnEvent): void {
    if (event.type === 'thinking') this.thinkingTokens += estimateTokens(event.text);
    if (event.type === 'text') {
      if (this.text.length + event.text.length > MAX_ANSWER_LENGTH) {
        this.controller.abort(new LimitError(`the answer is over the limit of ${formatBytes(MAX_ANSWER_LENGTH)}`));
        return;
      }
      this.text += event.text;
      this.finalText = this.isBetweenMessages ? event.text.trimStart() : this.finalText + event.text;
      this.isBetweenMessages = false;
    }
    if (event.type === 'permission' && !event.allowed) this.refused.push({ title: event.title, kind: event.kind });
    this.request.onEvent?.(event);
  }

  warn(message: string): void {
    this.emit({ type: 'warning', message });
  }

  deny(denial: string): void {
    if (this.denials.includes(denial)) return;
    this.denials.push(denial);
    this.warn(denial);
  }

  /** Starts the silence limit afresh. */
  heard(): void {
    const { timeoutMs, silenceMs = timeoutMs ? undefined : DEFAULT_SILENCE } = this.request;
    clearTimeout(this.silence);
    if (this.waits === 0) this.silence = this.limit(silenceMs, 'sent nothing for');
  }

  /** Waits for something that the agent is not to blame for, such as a person, with the silence limit stopped. */
  async waitFor<T>(work: Promise<T>): Promise<T> {
    this.waits++;
    this.heard();
    try {
      return await work;
    } finally {
      this.waits--;
      this.heard();
    }
  }

  get usage(): Usage {
    if (this.reportedUsage) return this.reportedUsage;
    const outputTokens = estimateTokens(this.text) + this.thinkingTokens;
    return { ...NO_TOKENS, inputTokens: estimateTokens(this.sent), outputTokens, estimated: true };
  }

  /** A call that the model turned away has cost nothing. */
  waive(): void {
    this.reportedUsage = NO_TOKENS;
    this.costUsd ??= 0;
  }

  end(): void {
    this.request.signal.removeEventListener('abort', this.follow);
    clearTimeout(this.deadline);
    clearTimeout(this.silence);
    this.controller.abort();
  }

  private limit(ms: number | undefined, what: string): NodeJS.Timeout | undefined {
    if (ms === undefined || this.signal.aborted) return undefined;
    const expire = () =>
      this.controller.abort(new TurnTimeout(`${this.request.route.name} ${what} ${formatDuration(ms)}`));
    return setTimeout(expire, timerDelay(ms));
  }
}
