import { resolve } from 'node:path';
import type { PermissionOption, RequestPermissionOutcome } from '@agentclientprotocol/sdk';
import { allowsAll, type Policy } from '../config/vocabulary.ts';
import type { Turn } from '../models/turn.ts';
import type { Action, Approval } from '../models/types.ts';
import { MINUTE } from '../text/units.ts';
import { realLocation } from './files.ts';
import { decide, onlyReads, outcomeOf, scopeOf } from './policy.ts';

const APPROVAL_TIMEOUT = 5 * MINUTE;

/** Answers one turn's permission requests, and knows which writes those answers allow. */
export class PermissionHandler {
  /** What was allowed that may change files, with the paths resolved. */
  private readonly allowed: Action[] = [];
  /** Approved edits whose one write has not been made yet. */
  private readonly unspent: Action[] = [];
  private queue: Promise<unknown> = Promise.resolve();

  /** `standing` holds the scopes that were allowed "always". It lasts as long as the session. */
  constructor(
    private readonly turn: Turn,
    private readonly policy: Policy,
    private readonly folder: string,
    private readonly standing: Set<string>,
  ) {}

  async answer(
    action: Action,
    lent: boolean,
    options: readonly PermissionOption[],
    signal: AbortSignal,
  ): Promise<RequestPermissionOutcome> {
    const verdict = decide(this.policy, action, lent);
    const approval = verdict === 'ask' ? await this.ask(action, signal) : verdict;
    const stopped = this.turn.signal.aborted;
    const outcome = outcomeOf(stopped ? [] : options, approval, allowsAll(this.policy) || approval === 'always');
    const allowed = approval !== 'reject' && outcome.outcome === 'selected';
    if (allowed && !lent && !onlyReads(action)) this.grant(action);
    this.turn.emit({ type: 'permission', title: action.title, kind: action.kind, allowed });
    return outcome;
  }

  /** Whether the agent may now write `path` through Polaris. One approval allows one write. */
  spendWrite(path: string): boolean {
    if (this.turn.signal.aborted) return false;
    if (allowsAll(this.policy) || this.standing.has('edit')) return true;
    const index = this.unspent.findIndex((edit) => covers(edit, path));
    if (index >= 0) this.unspent.splice(index, 1);
    return index >= 0;
  }

  /** Whether something that was allowed could have changed `path`. */
  accountsFor(path: string): boolean {
    return this.standing.has('edit') || this.allowed.some((action) => action.kind !== 'edit' || covers(action, path));
  }

  private grant(action: Action): void {
    const granted = { ...action, paths: action.paths.map((path) => realLocation(resolve(this.folder, path))) };
    this.allowed.push(granted);
    if (action.kind === 'edit') this.unspent.push(granted);
  }

  /** Agents can make several requests at once, but a person answers them one by one. */
  private ask(action: Action, signal: AbortSignal): Promise<Approval> {
    const approval = this.queue.then(() => this.askNow(action, signal));
    this.queue = approval;
    return this.turn.waitFor(approval);
  }

  private async askNow(action: Action, withdrawn: AbortSignal): Promise<Approval> {
    if (this.standing.has(scopeOf(action))) return 'always';
    const { approve } = this.turn.request;
    if (!approve) return 'reject';
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), APPROVAL_TIMEOUT);
    try {
      const approval = await approve(action, AbortSignal.any([withdrawn, this.turn.signal, patience.signal]));
      if (approval === 'always') this.standing.add(scopeOf(action));
      return approval;
    } finally {
      clearTimeout(timer);
    }
  }
}

function covers({ paths }: Action, path: string): boolean {
  return paths.length === 0 || paths.includes(path);
}
