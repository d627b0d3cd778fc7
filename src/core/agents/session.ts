import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ContentBlock } from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import { allowsAll } from '../config/vocabulary.ts';
import { faultOfWords } from '../models/faults.ts';
import type { Turn } from '../models/turn.ts';
import { ModelError, type StopReason } from '../models/types.ts';
import { SECOND } from '../text/units.ts';
import { Activity } from './activity.ts';
import { askingModeRequest, modelChoices } from './choices.ts';
import type { Abilities, Connection } from './connection.ts';
import { failure, silentFailure, typedFailure } from './failures.ts';
import type { PermissionHandler } from './permissions.ts';
import { lentServer } from './lent-server.ts';
import { listenerFor } from './listener.ts';
import { PRESETS } from './presets.ts';
import { continuedSessionReply, modelUsed, newSessionReply, promptReply, type SessionReply } from './replies.ts';
import { typedFailureIn } from './typed-failure.ts';
import { usageOf } from './usage.ts';
import type { Placement } from './placement.ts';

/** How long an agent gets to stop its own commands after a cancel. A signal that comes first can orphan them. */
const CANCEL_GRACE = 2 * SECOND;

/** Some agents send the last of a turn's text just after their reply, so the turn ends only with a pause. */
const PAUSE = { afterText: 80, withoutText: 500, limit: 5 * SECOND };

/** A conversation in a running agent. */
export class Session {
  /** It holds the conversation so far: it was resumed, or has had a turn. */
  remembers = false;
  private model: string | undefined;
  private costSoFar = 0;

  private constructor(
    private readonly connection: Connection,
    private readonly place: Placement,
    readonly abilities: Abilities,
    readonly id: string,
    readonly offers: SessionReply,
  ) {
    this.model = modelChoices(offers)[0]?.current;
  }

  /** Shakes hands, then continues the session `earlierId` if the agent can, else starts a new one. */
  static async open(
    connection: Connection,
    place: Placement,
    signal: AbortSignal,
    earlierId?: string,
  ): Promise<Session> {
    const abilities = await connection.initialize(place.equipped, signal);
    const setting = {
      cwd: place.agentFolder,
      mcpServers: place.equipped ? [lentServer(place.sandbox !== undefined)] : [],
    };
    if (earlierId !== undefined && abilities.continuesBy) {
      try {
        const params = { ...setting, sessionId: earlierId };
        const offers = await connection.setUp(abilities.continuesBy, params, continuedSessionReply, signal);
        // Loading replays the history, which is no part of the new answer.
        await connection.quiet(PAUSE.afterText, PAUSE.limit);
        const session = new Session(connection, place, abilities, earlierId, offers ?? {});
        session.remembers = true;
        return session;
      } catch (error) {
        // If the cause is more than a lost session, starting a new one will report it.
        if (!(error instanceof ModelError && connection.open)) throw error;
      }
    }
    const offers = await connection.setUp('session/new', setting, newSessionReply, signal);
    return new Session(connection, place, abilities, offers.sessionId, offers);
  }

  /** Sets the mode and the model. An agent may forget or leave its asking mode, so this comes before every prompt. */
  async prepare(turn: Turn): Promise<void> {
    const askingMode = allowsAll(this.place.policy) ? undefined : askingModeRequest(this.offers);
    if (askingMode) await this.change(askingMode, turn);

    const { name, settings } = this.connection.agent;
    const wanted = turn.request.route.model ?? settings.model;
    const choices = modelChoices(this.offers);
    // Agents accept aliases and new models that they don't list.
    const choice = choices.find(({ values }) => values.includes(wanted ?? '')) ?? choices[0];
    if (wanted !== undefined && wanted !== this.model) {
      if (choice) await this.change(choice.request(wanted), turn);
      else turn.warn(`${name} offers no choice of model, so "${wanted}" was not used`);
      this.model = choice && wanted;
    }
    // Claude Code calls its usual model "default".
    turn.model = this.model === 'default' ? undefined : this.model;
  }

  /** Sends a prompt and follows the agent until it has finished. */
  async prompt(text: string, turn: Turn, permissions: PermissionHandler): Promise<StopReason> {
    const { connection, place } = this;
    turn.signal.throwIfAborted();
    const { agent } = connection;
    const preset = agent.preset && PRESETS[agent.preset];
    const errorText = this.abilities.typesFailures ? undefined : preset?.errorText;
    const activity = new Activity(turn, errorText, place.sandbox !== undefined);
    connection.listener = listenerFor(turn, activity, permissions, place);
    turn.sent = text;
    this.remembers = true;
    const prompt: ContentBlock[] = [{ type: 'text', text }, ...this.imagesOf(turn)];
    const replied = connection.request('session/prompt', { sessionId: this.id, prompt }, promptReply);
    const over = new AbortController();
    try {
      const reply = await Promise.race([replied, this.cancelOnAbort(turn.signal, over.signal)]).finally(() =>
        over.abort(),
      );
      if (reply?.usage) turn.reportedUsage = usageOf([reply.usage]) ?? turn.reportedUsage;
      // Whatever the agent calls it, a turn that was cancelled did not finish.
      if (!reply || turn.signal.aborted) throw turn.signal.reason;
      const typed = typedFailureIn(reply._meta);
      if (typed?.severity === 'error') throw typedFailure(agent, typed);
      await connection.quiet(turn.text || activity.suspect ? PAUSE.afterText : PAUSE.withoutText, PAUSE.limit);
      turn.model = modelUsed(reply._meta) ?? turn.model;
      const isSilent =
        reply.stopReason === 'end_turn' && (!turn.text.trim() || turn.isBetweenMessages) && turn.refused.length === 0;
      if (activity.failure && isSilent) throw typedFailure(agent, activity.failure);
      if (activity.suspect) throw failure(agent, faultOfWords(activity.suspect) ?? 'failed', activity.suspect);
      if (preset?.failsSilently && isSilent) throw silentFailure(agent, connection.stderr);
      return reply.stopReason;
    } finally {
      turn.denials.push(...(place.sandbox?.denials ?? []));
      this.charge(turn, activity.sessionCostUsd);
    }
  }

  private async change([method, params]: [string, object], turn: Turn): Promise<void> {
    await this.connection.setUp(method, { sessionId: this.id, ...params }, z.unknown(), turn.signal);
  }

  private imagesOf(turn: Turn): ContentBlock[] {
    const { images = [] } = turn.request;
    if (this.abilities.images) return images.map(({ mimeType, base64 }) => ({ type: 'image', mimeType, data: base64 }));
    if (images.length > 0) turn.warn(`${this.connection.agent.name} can't see images, so it got the text alone`);
    return [];
  }

  /** Settles when the agent has had its time to obey the cancel. */
  private async cancelOnAbort(signal: AbortSignal, over: AbortSignal): Promise<undefined> {
    await once(signal, 'abort', { signal: over });
    await this.connection.cancel(this.id);
    return sleep(CANCEL_GRACE, undefined, { signal: over });
  }

  private charge(turn: Turn, sessionCostUsd: number | undefined): void {
    if (!sessionCostUsd) return;
    turn.costUsd = Math.max(sessionCostUsd - this.costSoFar, 0);
    this.costSoFar = sessionCostUsd;
  }
}
