import { appendFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { STATE_FOLDER } from '../../config/locations.ts';
import { priceCall } from '../../models/price.ts';
import type { TurnEvent } from '../../models/types.ts';
import type { Secrets } from '../../secrets/secrets.ts';
import { restoreHistory } from '../../store/history.ts';
import { prepareStateFolder } from '../../store/state-folder.ts';
import { recordTurnEnd, recordTurnResult, recordTurnStart, type TurnStart } from '../../store/history/turns.ts';
import { makeFolder } from '../../store/make-folder.ts';
import { printable } from '../../text/printable.ts';
import type { Run } from '../run/run.ts';
import { ANSWER_HEADING, transcribe } from './transcript.ts';

export interface TurnSubject extends Pick<TurnStart, 'stage' | 'subject' | 'worker'> {
  /** The task that it is spent on, if there is one. */
  key?: string;
}

/** Follows one turn: writes its transcript, counts what it spends, and passes its events on. */
export class TurnLog {
  /** The agent has said or done something. */
  worked = false;
  /** The turn's row in the history, once it has begun. */
  id = 0;

  private transcript: string | undefined;
  private readonly usages: Extract<TurnEvent, { type: 'usage' }>[] = [];
  private readonly toolCalls = new Set<string>();
  private previous: TurnEvent | undefined;
  /** The start of a word, which the next chunk may make a secret. */
  private pending = '';

  constructor(
    private readonly run: Run,
    private readonly about: TurnSubject,
    private readonly agent: string,
    private readonly secrets: Secrets,
  ) {}

  /** Called when the agent is about to be asked. Asking again goes on in the same transcript. */
  begin(prompt: string): void {
    const { run, agent } = this;
    const { stage, subject, worker } = this.about;
    if (!this.transcript) {
      const { id, spent, iteration } = run.state;
      run.store.update(({ spent: { turns } }) => (turns[agent] = (turns[agent] ?? 0) + 1));
      const number = Object.values(spent.turns).reduce((sum, turns) => sum + turns);
      const transcript = join(STATE_FOLDER, 'transcripts', id, `${String(number).padStart(3, '0')}-${stage}.md`);
      this.transcript = join(run.root, transcript);
      this.id = recordTurnStart(run.context.history(), { run: id, stage, agent, subject, worker, transcript });
      run.emit({ type: 'turn_started', worker, stage, agent, subject, iteration, transcript });
    }
    this.append(`${prompt}\n\n${ANSWER_HEADING} ${agent}\n\n`);
  }

  readonly onEvent = (event: TurnEvent): void => {
    const { store } = this.run;
    if (event.type === 'usage') {
      this.usages.push(event);
      store.tally(({ spent }) => {
        spent.tokens += event.usage.inputTokens + event.usage.outputTokens;
        spent.estimated ||= event.usage.estimated;
      });
    } else if (event.type !== 'warning' && event.type !== 'waiting') this.worked = true;

    if (event.type === 'tool' && event.polarisTool && !this.toolCalls.has(event.id)) {
      this.toolCalls.add(event.id);
      const tool = event.polarisTool;
      store.tally(({ polaris: { tool_usage } }) => (tool_usage[tool] = (tool_usage[tool] ?? 0) + 1));
    }
    this.append(transcribe(event, this.previous));
    this.previous = event;
    this.run.emit({ type: 'activity', worker: this.about.worker, event: this.secrets.maskAll(event) });
  };

  conclude(passed: boolean, result: string): void {
    recordTurnResult(this.run.context.history(), this.id, passed, result);
  }

  async close(): Promise<void> {
    if (!this.transcript) return;
    const { run } = this;
    const { key, stage } = this.about;
    if (this.pending) this.append('\n');
    const costs = await Promise.all(this.usages.map(priceCall));
    const cost_usd = costs.reduce<number>((sum, cost) => sum + (cost ?? 0), 0);
    const unpriced_calls = costs.filter((cost) => cost === undefined).length;
    const tokens = this.usages.reduce((sum, { usage }) => sum + usage.inputTokens + usage.outputTokens, 0);
    // The user's `git clean -x` may have taken it in the meantime.
    prepareStateFolder(run.root);
    restoreHistory(run.context.history());
    recordTurnEnd(run.context.history(), this.id, tokens);
    run.store.update(({ spent }) => {
      spent.cost_usd += cost_usd;
      spent.unpriced_calls += unpriced_calls;
      const turns = Number(stage === 'work' && this.worked);
      if (key !== undefined) run.tasks.noteSpending(key, { turns, tokens, cost_usd, unpriced_calls });
    });
    run.emit({ type: 'turn_ended', worker: this.about.worker, tokens });
  }

  private append(text: string): void {
    if (!this.transcript || !text) return;
    const all = this.pending + text;
    const end = this.secrets.isEmpty ? all.length : Math.max(all.lastIndexOf(' '), all.lastIndexOf('\n')) + 1;
    this.pending = all.slice(end);
    try {
      makeFolder(dirname(this.transcript));
      appendFileSync(this.transcript, printable(this.secrets.mask(all.slice(0, end))));
    } catch (error) {
      // This runs inside the agent's connection, which would take a full disk for the agent's own failure.
      this.run.abort(error);
    }
  }
}
