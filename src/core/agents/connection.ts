import { setTimeout as sleep } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';
import type * as z from 'zod/mini';
import { errorMessage, PolarisError } from '../errors.ts';
import { VERSION } from '../installation.ts';
import type { Child } from '../process/child.ts';
import { formatDuration, KB, MINUTE, SECOND, timerDelay } from '../text/units.ts';
import { ended, errorReply, protocolBreach } from './failures.ts';
import { PRESETS } from './presets.ts';
import type { Agent } from './registry.ts';
import { initializeReply } from './replies.ts';
import { offersTypedFailures, WANTS_TYPED_FAILURES } from './typed-failure.ts';
import { messageStream } from './wire.ts';

const START_TIMEOUT = 1 * MINUTE;
/** How long an agent gets to save its session and leave, once its input is closed. */
const EXIT_GRACE = 1 * SECOND;
const KEPT_STDERR = 8 * KB;

/** Polaris's side of the protocol. */
export interface Listener {
  heard(): void;
  update(notification: acp.SessionNotification): void;
  permit(request: acp.RequestPermissionRequest, signal: AbortSignal): Promise<acp.RequestPermissionResponse>;
  read(request: acp.ReadTextFileRequest): acp.ReadTextFileResponse;
  write(request: acp.WriteTextFileRequest): void;
}

/** What an agent says of itself. */
export interface Abilities {
  name: string | undefined;
  version: string | undefined;
  /** The method that continues an earlier session. Resuming spares the replay that loading brings. */
  continuesBy: 'session/resume' | 'session/load' | undefined;
  images: boolean;
  typesFailures: boolean;
}

/** JSON-RPC with a running agent. Whatever goes wrong comes out as a `ModelError`. */
export class Connection {
  /** Hears the turn in progress. Between turns, updates are dropped and requests refused. */
  listener: Listener | undefined;
  private readonly rpc: acp.ClientConnection;
  private lastHeard = 0;
  /** The end of what it has logged. */
  stderr = '';

  constructor(
    readonly agent: Agent,
    private readonly child: Child,
  ) {
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderr = (this.stderr + text).slice(-KEPT_STDERR);
    });
    const stream = messageStream(child, () => {
      this.lastHeard = performance.now();
      this.listener?.heard();
    });
    this.rpc = acp
      .client({ name: 'polaris' })
      .onNotification('session/update', ({ params }) => this.listener?.update(params))
      .onRequest(
        'session/request_permission',
        ({ params, signal }) => this.listener?.permit(params, signal) ?? { outcome: { outcome: 'cancelled' } },
      )
      .onRequest('fs/read_text_file', ({ params }) => this.activeListener().read(params))
      .onRequest('fs/write_text_file', ({ params }) => this.activeListener().write(params))
      .connect(stream);
    // What the agent started may hold its output open after it has gone.
    void child.exited.then(() => this.close());
  }

  get open(): boolean {
    return !this.rpc.signal.aborted;
  }

  async initialize(offersFiles: boolean, signal: AbortSignal): Promise<Abilities> {
    const { preset } = this.agent;
    const readTextFile = offersFiles && !(preset && PRESETS[preset].readsFilesItself);
    const hello: acp.InitializeRequest = {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientInfo: { name: 'polaris', version: VERSION },
      // Without notices, some agents put their warnings in the answer.
      clientCapabilities: {
        fs: { readTextFile, writeTextFile: offersFiles },
        session: { notices: {} },
        _meta: WANTS_TYPED_FAILURES,
      },
    };
    const reply = await this.setUp('initialize', hello, initializeReply, signal);
    const { protocolVersion, agentInfo, agentCapabilities: can, _meta } = reply;
    if (protocolVersion !== acp.PROTOCOL_VERSION)
      throw protocolBreach(this.agent, `speaks protocol version ${protocolVersion}`);
    const loads = can?.loadSession ? 'session/load' : undefined;
    return {
      name: agentInfo?.title ?? agentInfo?.name,
      version: agentInfo?.version,
      continuesBy: can?.sessionCapabilities?.resume ? 'session/resume' : loads,
      images: can?.promptCapabilities?.image ?? false,
      typesFailures: [_meta, can?._meta].some(offersTypedFailures),
    };
  }

  async request<Reply>(method: string, params: object, schema: z.ZodMiniType<Reply>): Promise<Reply> {
    const reply = await this.rpc.agent.request(method, params).catch(async (error: unknown) => {
      throw await this.explain(error);
    });
    const parsed = schema.safeParse(reply);
    if (parsed.success) return parsed.data;
    throw protocolBreach(this.agent, `gave an invalid reply to ${method}: ${JSON.stringify(reply).slice(0, 200)}`);
  }

  /** A request that comes before the prompt, and so should not take long. */
  async setUp<Reply>(
    method: string,
    params: object,
    schema: z.ZodMiniType<Reply>,
    signal: AbortSignal,
  ): Promise<Reply> {
    signal.throwIfAborted();
    const limit = this.agent.settings.start_timeout ?? START_TIMEOUT;
    const problem = `did not answer ${method} within ${formatDuration(limit)}`;
    const timer = setTimeout(() => this.rpc.close(protocolBreach(this.agent, problem, this.stderr)), timerDelay(limit));
    const giveUp = () => this.rpc.close(signal.reason);
    signal.addEventListener('abort', giveUp);
    try {
      return await this.request(method, params, schema);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', giveUp);
    }
  }

  async cancel(sessionId: string): Promise<void> {
    if (this.open) await this.rpc.agent.notify('session/cancel', { sessionId });
  }

  /** Waits until the agent has sent nothing for `ms`, or for at most `limitMs`. */
  async quiet(ms: number, limitMs: number): Promise<void> {
    const end = performance.now() + limitMs;
    const remaining = () => Math.min(this.lastHeard + ms, end) - performance.now();
    while (this.open && remaining() > 0) await sleep(remaining());
  }

  /** Ends the agent. What it says on its way out still reaches the listener. */
  async close(): Promise<void> {
    await this.child.stop(EXIT_GRACE);
    await Promise.race([this.rpc.closed, sleep(EXIT_GRACE, undefined, { ref: false })]);
    this.rpc.close();
    this.child.stdout.destroy();
    this.child.stderr.destroy();
  }

  private activeListener(): Listener {
    if (this.listener) return this.listener;
    throw acp.RequestError.invalidRequest(undefined, 'no turn is in progress');
  }

  private async explain(error: unknown): Promise<unknown> {
    if (error instanceof acp.RequestError) return errorReply(this.agent, error);
    if (error instanceof acp.MessageTooLargeError)
      return protocolBreach(this.agent, `sent too much at once: ${errorMessage(error)}`);
    if (error instanceof PolarisError) return error;
    await this.close();
    return ended(this.agent, await this.child.exited, this.stderr);
  }
}
