import { setTimeout as sleep } from 'node:timers/promises';
import { UnavailableError } from '../errors.ts';
import type { Repository } from '../git/git.ts';
import type { Child } from '../process/child.ts';
import type { GateEvent } from '../qa/request.ts';
import { oneLine } from '../text/printable.ts';
import { KB, SECOND } from '../text/units.ts';
import type { Output } from './host.ts';
import { type Launcher, startWorker } from './launcher.ts';
import {
  fromSent,
  greetingSchema,
  HEARTBEAT,
  type Opening,
  PROTOCOL,
  type Request,
  type ToCoordinator,
  toCoordinator,
  type ToWorker,
} from './messages.ts';
import { ObjectExchange } from './objects.ts';
import { Wire } from './wire.ts';

const KEPT_STDERR = 2 * KB;

/** The launch has died, or what it says can't be believed. */
export class LinkLost extends UnavailableError {}

export interface Listeners {
  onEvent?: (event: GateEvent) => void;
  onOutput?: (output: Output) => Promise<void>;
}

type Result = Extract<ToCoordinator, { type: 'answer' | 'report' | 'checkup' }>;

/** The coordinator's end of one launch. */
export class Link {
  private readonly wire: Wire<ToWorker>;
  private readonly objects: ObjectExchange;
  private readonly heart: NodeJS.Timeout;
  private readonly inbox: unknown[] = [];
  private wake = () => {};
  private broken: string | undefined;
  private stderr = '';

  private constructor(
    private readonly launcher: Launcher,
    private readonly child: Child,
    repository: Repository,
  ) {
    const arrive = (message: unknown) => {
      this.inbox.push(message);
      this.wake();
    };
    const snap = (why: string) => {
      this.broken ??= why;
      this.wake();
    };
    this.objects = new ObjectExchange(repository);
    this.wire = new Wire(child.stdout, child.stdin, arrive, snap);
    child.stderr
      .setEncoding('utf8')
      .on('data', (text: string) => (this.stderr = (this.stderr + text).slice(-KEPT_STDERR)));
    // What it started may hold its output open after it has gone.
    void child.exited.then(() => sleep(SECOND, undefined, { ref: false })).then(() => snap('the stream ended'));
    this.heart = setInterval(
      () => void this.wire.send({ type: 'beat' }, { isGreeting: true }),
      HEARTBEAT.everyMs,
    ).unref();
  }

  /** It waits for as long as the launcher does, since a queue may take hours. */
  static async open(
    launcher: Launcher,
    repository: Repository,
    opening: Opening,
    signal: AbortSignal,
  ): Promise<[link: Link, host: string]> {
    const link = new Link(launcher, await startWorker(launcher), repository);
    try {
      const greeting = greetingSchema.safeParse(await link.next(signal)).data;
      if (greeting?.protocol !== PROTOCOL) {
        throw new UnavailableError(
          `the launcher ${launcher.name} runs Polaris ${greeting?.protocol ?? 'of another version'}, and this is ${PROTOCOL}`,
          'Install the same version on both sides.',
        );
      }
      await link.wire.send({ type: 'open', opening });
      return [link, greeting.host];
    } catch (error) {
      await link.close();
      throw error;
    }
  }

  async run(request: Request, signal: AbortSignal, { onEvent, onOutput }: Listeners): Promise<Result> {
    await this.objects.send(treesOf(request), (piece) => this.wire.send(piece));
    await this.wire.send({ type: 'request', request });
    for (;;) {
      const message = toCoordinator.parse(await this.next(signal));
      if (message.type === 'event') onEvent?.(message.event);
      else if (message.type === 'objects') await this.objects.receive(message, { isStrict: true });
      else if (message.type === 'output') {
        this.objects.note(objectIdIn(message.output.tree));
        await onOutput?.(message.output);
      } else if (message.type === 'failure') throw fromSent(message.failure);
      else if (message.type === 'unheard') throw lacksInput(this.launcher);
      else if (message.type === 'answer' || message.type === 'report' || message.type === 'checkup') return message;
    }
  }

  /** The worker ends when its input does. */
  async close(): Promise<void> {
    clearInterval(this.heart);
    await this.child.stop(3 * SECOND);
    this.child.stdout.destroy();
    this.child.stderr.destroy();
  }

  private async next(signal: AbortSignal): Promise<unknown> {
    const wake = () => this.wake();
    signal.addEventListener('abort', wake);
    while (this.inbox.length === 0 && this.broken === undefined && !signal.aborted)
      await new Promise<void>((resolve) => (this.wake = resolve));
    signal.removeEventListener('abort', wake);
    signal.throwIfAborted();
    if (this.inbox.length > 0) return this.inbox.shift();
    await this.close();
    const said = oneLine(this.stderr.trim() || this.wire.noise, 2 * KB).slice(-400);
    const { code, signal: killer } = await this.child.exited;
    const how =
      this.broken === 'the stream ended'
        ? `ended with ${killer ?? `exit code ${code}`}`
        : `failed, since ${this.broken}`;
    const advice = /unknown (?:flag|option)/i.test(said)
      ? `Its Polaris is older than this one, which is ${PROTOCOL}.`
      : `See that the command under launchers.${this.launcher.name} in your config can run polaris-loop --version.`;
    throw new LinkLost(`the launcher ${this.launcher.name} ${how}${said && `: ${said}`}`, advice);
  }
}

function treesOf(request: Request): string[] {
  if (request.kind === 'checkup') return [];
  if (request.kind === 'turn') return [request.assignment.base, request.assignment.tree];
  return [request.files.base, request.files.tree, ...(request.demands.drafts ?? [])];
}

/** It is no lost link, since another launch would end in the same way. */
function lacksInput({ name }: Launcher): UnavailableError {
  return new UnavailableError(
    `the launcher ${name} started Polaris, but did not pass its stdin on`,
    'docker run and kubectl run need -i, and ssh must not have -n.',
  );
}

function objectIdIn(text: string): string {
  if (!/^[\da-f]{40,64}$/.test(text)) throw new LinkLost('a worker named no tree');
  return text;
}
