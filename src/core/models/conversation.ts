import { hash } from 'node:crypto';
import { dirname, join } from 'node:path';
import { addExchange, type Exchange, readExchanges } from '../store/history/conversations.ts';
import { acquireLock, type Lock } from '../store/lock.ts';
import { MINUTE } from '../text/units.ts';
import type { Context } from '../context.ts';
import { callModel, respondentNamed } from './call.ts';
import { writeRecap } from './recap.ts';
import { formatRoute, parseRoute } from './route.ts';
import type { Respondent } from './turn.ts';
import type { Answer, Memory, ModelRequest, Route, TurnEvent } from './types.ts';

const IDLE_LIMIT = 10 * MINUTE;

export interface ConversationOptions extends Pick<ModelRequest, 'signal' | 'onEvent'> {
  /** The name that it is stored under. Without one it lasts only as long as this object. */
  name: string | undefined;
  summaryRoute(this: void): Route | undefined;
  /** How long an agent that was kept open may be idle before it is closed. The next turn resumes it. */
  idleMs?: number;
}

/** Turns that remember each other. One process at a time holds a named conversation, until `close`. */
export class Conversation {
  private respondent: Respondent | undefined;
  private idleTimer: NodeJS.Timeout | undefined;
  private closing: Promise<void> | undefined;

  private constructor(
    private readonly context: Context,
    private readonly options: ConversationOptions,
    private readonly exchanges: Exchange[],
    private readonly lock?: Lock,
  ) {}

  static async open(context: Context, options: ConversationOptions): Promise<Conversation> {
    const { name, signal, onEvent } = options;
    if (name === undefined) return new Conversation(context, options, []);
    const history = context.history();
    const file = join(dirname(history.name), 'conversations', `${hash('sha256', name)}.lock`);
    const onWait = () => onEvent?.({ type: 'waiting', message: `the conversation "${name}" is in use; waiting` });
    const lock = await acquireLock([file], signal, onWait);
    return new Conversation(context, options, readExchanges(history, name), lock);
  }

  /** Who answered last. */
  get route(): Route | undefined {
    const last = this.exchanges.at(-1);
    return last && parseRoute(last.route);
  }

  /** Takes a turn. Once its prompt is sent it is part of the conversation, even if it is cut short. */
  async ask(request: ModelRequest): Promise<Answer> {
    clearTimeout(this.idleTimer);
    await this.closing;
    this.respondent ??= respondentNamed(this.context.config, request.route.name);

    let exchange: Exchange | undefined;
    const memory = this.memoryFor(request, (sessionId) => {
      exchange = {
        route: formatRoute(request.route),
        sessionId: sessionId ?? null,
        prompt: request.prompt,
        answer: '',
      };
    });
    const onEvent = (event: TurnEvent) => {
      if (exchange && event.type === 'text') exchange.answer += event.text;
      request.onEvent?.(event);
    };
    try {
      return await callModel(this.context, { ...request, memory, onEvent }, this.respondent);
    } finally {
      if (exchange) this.add(exchange);
      this.idleTimer = setTimeout(() => this.closeAgent(), this.options.idleMs ?? IDLE_LIMIT);
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.idleTimer);
    await Promise.all([this.closing, this.respondent?.close()]);
    this.lock?.release();
  }

  private closeAgent(): void {
    this.closing = this.respondent?.close();
  }

  private memoryFor({ route, onEvent }: ModelRequest, keep: Memory['keep']): Memory {
    const { context, exchanges, options } = this;
    const last = exchanges.at(-1);
    const sessionId = (this.route?.name === route.name && last?.sessionId) || undefined;
    const recap = (signal: AbortSignal) =>
      writeRecap(context, exchanges, { route: options.summaryRoute, signal, onEvent });
    return { sessionId, recap: last && recap, keep };
  }

  private add(exchange: Exchange): void {
    this.exchanges.push(exchange);
    if (this.options.name !== undefined) addExchange(this.context.history(), this.options.name, exchange);
  }
}
