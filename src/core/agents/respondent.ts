import { constants } from 'node:fs';
import { homedir } from 'node:os';
import { relative, resolve } from 'node:path';
import type { Config } from '../config/load.ts';
import { allowsAll } from '../config/vocabulary.ts';
import { InputError } from '../errors.ts';
import { barePrompt, withInstructionsFirst } from '../models/prompts.ts';
import type { Respondent, Turn } from '../models/turn.ts';
import type { StopReason } from '../models/types.ts';
import type { Lock } from '../store/lock.ts';
import { mayAccess } from '../text/files.ts';
import { listSome } from '../text/units.ts';
import type { Connection } from './connection.ts';
import { PermissionHandler } from './permissions.ts';
import { launch } from './launch.ts';
import { type Meter, meterFor } from './meter.ts';
import type { Agent } from './registry.ts';
import type { Session } from './session.ts';
import { takeSlot } from './slots.ts';
import { pathsTouched, readTreeState, type TreeState } from './tree-state.ts';
import { projectPlace, scratchPlace, type Placement } from './placement.ts';
import { announceWriter, hasHadWriter } from './writers.ts';

const MAX_NAMED_WRITES = 20;

/** Takes an agent through a turn: a slot, a process, a session, the prompt, and a look at what it changed. */
export class AgentRespondent implements Respondent {
  readonly identity: unknown;
  private connection: Connection | undefined;
  private session: Session | undefined;
  private meter: Meter | undefined;
  private slot: Lock | undefined;
  private readonly standingApprovals = new Set<string>();

  constructor(
    private readonly agent: Agent,
    private readonly config: Config,
  ) {
    this.identity = [agent.command, agent.args, agent.settings.env, agent.settings.model];
  }

  async answer(turn: Turn): Promise<StopReason> {
    const place = await this.enclose(this.placeFor(turn), turn);
    try {
      this.slot = await takeSlot(this.agent.name, turn);
      return await this.watchedAnswer(turn, place);
    } finally {
      this.slot?.release();
      place.remove();
    }
  }

  /** The proxy reports a call that is cut off as it ends, so `lastTurn` is charged after that. */
  async close(lastTurn?: Turn): Promise<void> {
    const { connection, meter } = this;
    this.meter = undefined;
    this.connection = undefined;
    this.session = undefined;
    await connection?.close();
    if (lastTurn) meter?.charge(lastTurn);
    meter?.remove();
  }

  private placeFor({ request: { folder, policy, stage } }: Turn): Placement {
    const { agent } = this;
    if (agent.remote && (folder === undefined || stage !== 'ask')) {
      throw new InputError(
        `${agent.name} runs on another host, where it has neither this project nor a scratch folder`,
        'Use it with polaris-ask, without --bare, and route other work to a local agent.',
      );
    }
    return folder === undefined ? scratchPlace(agent) : projectPlace(agent, folder, policy);
  }

  private async enclose(place: Placement, turn: Turn): Promise<Placement> {
    if (place.policy !== 'sandbox') return place;
    if (this.agent.remote)
      throw new InputError(
        `${this.agent.name} runs on another host, out of the sandbox's reach`,
        'Use another policy.',
      );
    const { Sandbox } = await import('../sandbox/sandbox.ts');
    const sandbox = new Sandbox(this.config, (message) => turn.warn(message));
    return { ...place, sandbox, bounds: await sandbox.boundsFor({ folder: place.folder, preset: this.agent.preset }) };
  }

  /** An agent can write without asking. So unless all is allowed, Polaris looks before and after. */
  private async watchedAnswer(turn: Turn, place: Placement): Promise<StopReason> {
    const permissions = new PermissionHandler(turn, place.policy, place.folder, this.standingApprovals);
    const started = Date.now();
    const before = allowsAll(place.policy) || this.agent.remote ? undefined : await readTreeState(place.folder);
    const withdraw =
      allowsAll(place.policy) && mayAccess(homedir(), constants.W_OK) ? announceWriter(place.folder) : undefined;
    let keepOpen = false;
    try {
      const stopReason = await this.converse(turn, place, permissions);
      keepOpen = turn.request.keepOpen ?? false;
      return stopReason;
    } finally {
      if (keepOpen && this.connection) {
        this.connection.listener = undefined;
        this.meter?.charge(turn);
      } else await this.close(turn);
      withdraw?.();
      if (before) await reportForbiddenWrites(turn, place, permissions, before, started);
    }
  }

  private async converse(turn: Turn, place: Placement, permissions: PermissionHandler): Promise<StopReason> {
    const { folder, memory, system } = turn.request;
    const prompt = system ? withInstructionsFirst(system, turn.request.prompt) : turn.request.prompt;
    const session = (this.connection?.open && this.session) || (await this.start(turn, place));
    const recap = session.remembers ? '' : await this.recap(turn);
    await session.prepare(turn);
    memory?.keep(session.id);
    return session.prompt(folder === undefined ? barePrompt(prompt) : recap + prompt, turn, permissions);
  }

  private async start(turn: Turn, place: Placement): Promise<Session> {
    await this.close();
    this.meter = meterFor(this.agent);
    this.connection = await launch(this.agent, place, this.meter, turn.request.env);
    const { Session } = await import('./session.ts');
    this.session = await turn.waitFor(
      Session.open(this.connection, place, turn.signal, turn.request.memory?.sessionId),
    );
    return this.session;
  }

  /** A summary may be a call to this same agent, so the slot is given up while it is written. */
  private async recap(turn: Turn): Promise<string> {
    const { memory } = turn.request;
    if (!memory?.recap) return '';
    this.slot?.release();
    const recap = await turn.waitFor(memory.recap(turn.signal));
    this.slot = await takeSlot(this.agent.name, turn);
    return recap;
  }
}

async function reportForbiddenWrites(
  turn: Turn,
  place: Placement,
  permissions: PermissionHandler,
  before: TreeState,
  started: number,
): Promise<void> {
  const changed = pathsTouched(before, await readTreeState(place.folder));
  // Beside a turn that may write, only what this one's own tools named is known to be its doing.
  const isShared = changed.length > 0 && hasHadWriter(place.folder, started);
  const isOwn = (path: string) => !isShared || turn.editedPaths.some((each) => resolve(place.folder, each) === path);
  const paths = changed
    .filter((path) => !permissions.accountsFor(path) && isOwn(path))
    .map((path) => relative(place.folder, path));
  turn.forbiddenWrites = paths;
  if (paths.length === 0) return;
  const named = listSome(paths, MAX_NAMED_WRITES);
  turn.warn(
    `changed during ${turn.request.route.name}'s turn, though policy ${place.policy} did not allow it: ${named}`,
  );
}
