import { setTimeout as sleep } from 'node:timers/promises';
import { gitFolder } from '../git/folder.ts';
import { git } from '../git/git.ts';
import type { Answer, ModelRequest, TurnEvent } from '../models/types.ts';
import type { GateReport } from '../qa/report.ts';
import type { GateEvent, GateRequest } from '../qa/request.ts';
import { MINUTE, SECOND } from '../text/units.ts';
import type { Context } from '../context.ts';
import { type Launcher, settingsForWorker } from './launcher.ts';
import { Link, LinkLost, type Listeners } from './link.ts';
import type { AgentCheckup, Errand, Files, Greeting, Opening } from './messages.ts';

/** A launcher that fails this often in a row, without a worker's having answered, is broken. One that is pre-empted is not. */
const MAX_LOSSES = { unanswered: 3, inAll: 8 };

export interface OutpostOptions {
  launcher: Launcher;
  root: string;
  opening: () => Promise<Opening>;
  /** It waits for its launch, or has it. */
  onPlace: (place: 'queued' | 'running') => void;
  warn: (message: string) => void;
}

/** A worker on another machine. It is launched when it is first needed, and again whenever its launch dies. */
export class Outpost {
  greeting: Greeting | undefined;
  private link: Link | undefined;

  constructor(private readonly options: OutpostOptions) {}

  /** `onWork` is given the files whenever the far side sends them. A new launch goes on from the last. */
  async turn(files: Files, request: ModelRequest, onWork: (tree: string) => Promise<void>): Promise<Answer> {
    const { signal, onEvent, ...rest } = request;
    let { tree } = files;
    const ending = await this.run(() => ({ kind: 'turn', files: { ...files, tree }, request: rest }), signal, {
      onEvent: (event) => isOfTurn(event) && onEvent?.(event),
      onWork: (sent) => onWork((tree = sent)),
    });
    if (ending.type !== 'answer') throw new Error(`a worker answered a turn with ${ending.type}`);
    return ending.answer;
  }

  async gate(files: Files, { signal, onEvent, ...request }: GateRequest): Promise<GateReport> {
    const ending = await this.run(() => ({ kind: 'gate', files, request }), signal, { onEvent });
    if (ending.type !== 'report') throw new Error(`a worker answered a gate with ${ending.type}`);
    return ending.report;
  }

  /** Has the far side start each agent, without a prompt. */
  async checkup(signal: AbortSignal): Promise<AgentCheckup[]> {
    const ending = await this.run(() => ({ kind: 'checkup' }), signal, {});
    return ending.type === 'checkup' ? ending.agents : [];
  }

  async close(): Promise<void> {
    const { link } = this;
    this.link = undefined;
    await link?.close();
  }

  private async run(errand: () => Errand, signal: AbortSignal, listeners: Listeners) {
    const { launcher, root, opening, onPlace, warn } = this.options;
    for (let losses = 1, unanswered = 0; ; losses++) {
      try {
        if (!this.link) {
          onPlace('queued');
          unanswered++;
          [this.link, this.greeting] = await Link.open(launcher, root, await opening(), signal);
          unanswered = 0;
          onPlace('running');
        }
        return await this.link.run(errand(), signal, listeners);
      } catch (error) {
        if (error instanceof LinkLost || signal.aborted) await this.close();
        if (!(error instanceof LinkLost) || unanswered >= MAX_LOSSES.unanswered || losses >= MAX_LOSSES.inAll)
          throw error;
        warn(`${error.message}. It is launched again`);
        await sleep((losses * SECOND) / 2, undefined, { signal });
      }
    }
  }
}

export function isOfTurn(event: GateEvent): event is TurnEvent {
  return event.type !== 'guard' && event.type !== 'check' && event.type !== 'prove' && event.type !== 'review';
}

export async function openingFor(
  { root, config }: Context,
  rest: Omit<Opening, 'settings' | 'objectFormat'>,
): Promise<Opening> {
  const objectFormat = gitFolder(root) ? await git(root, ['rev-parse', '--show-object-format']) : 'sha1';
  return { ...rest, objectFormat, settings: settingsForWorker(config) };
}

/** Launches one worker, to learn which agents work there. */
export async function checkLauncher(context: Context, launcher: Launcher, signal: AbortSignal) {
  const opening = () => openingFor(context, { setup: undefined, isSandboxed: false, timeoutMs: MINUTE });
  const outpost = new Outpost({ launcher, root: context.root, opening, onPlace: () => {}, warn: () => {} });
  try {
    return { agents: await outpost.checkup(signal), host: outpost.greeting?.host ?? '' };
  } finally {
    await outpost.close();
  }
}
