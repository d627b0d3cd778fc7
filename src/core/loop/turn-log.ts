import { appendFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { STATE_FOLDER } from '../config/locations.ts';
import { priceCall } from '../models/price.ts';
import type { TurnEvent } from '../models/types.ts';
import { recordTurnEnd, recordTurnResult, recordTurnStart, type TurnStart } from '../store/history/turns.ts';
import { makeFolder } from '../store/make-folder.ts';
import { printable } from '../text/printable.ts';
import { restoreStateFolder } from './files.ts';
import type { Run } from './run.ts';
import { ANSWER_HEADING, transcribe } from './transcript.ts';

export type TurnSubject = Pick<TurnStart, 'stage' | 'subject' | 'worker'>;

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

  constructor(
    private readonly run: Run,
    private readonly about: TurnSubject,
    private readonly agent: string,
  ) {}

  /** Called when the agent is about to be asked. Asking again goes on in the same transcript. */
  begin(prompt: string): void {
    const { run, agent } = this;
    const { stage, subject, worker } = this.about;
    if (!this.transcript) {
      const { id, spent, iteration } = run.state;
      spent.turns[agent] = (spent.turns[agent] ?? 0) + 1;
      const number = Object.values(spent.turns).reduce((sum, turns) => sum + turns);
      const transcript = join(STATE_FOLDER, 'transcripts', id, `${String(number).padStart(3, '0')}-${stage}.md`);
      this.transcript = join(run.root, transcript);
      run.save();
      this.id = recordTurnStart(run.workspace.history(), { run: id, stage, agent, subject, worker, transcript });
      run.emit({ type: 'turn_started', worker, stage, agent, subject, iteration, transcript });
    }
    this.append(`${prompt}\n\n${ANSWER_HEADING} ${agent}\n\n`);
  }

  readonly onEvent = (event: TurnEvent): void => {
    const { state } = this.run;
    if (event.type === 'usage') {
      this.usages.push(event);
      state.spent.tokens += event.usage.inputTokens + event.usage.outputTokens;
      state.spent.estimated ||= event.usage.estimated;
    } else if (event.type !== 'warning' && event.type !== 'waiting') this.worked = true;

    if (event.type === 'tool' && event.polarisTool && !this.toolCalls.has(event.id)) {
      this.toolCalls.add(event.id);
      state.polaris.tool_usage[event.polarisTool] = (state.polaris.tool_usage[event.polarisTool] ?? 0) + 1;
    }
    this.append(transcribe(event, this.previous));
    this.previous = event;
    this.run.emit({ type: 'activity', worker: this.about.worker, event });
  };

  conclude(passed: boolean, result: string): void {
    recordTurnResult(this.run.workspace.history(), this.id, passed, result);
  }

  async close(): Promise<void> {
    if (!this.transcript) return;
    const { run } = this;
    for (const cost of await Promise.all(this.usages.map(priceCall))) {
      if (cost === undefined) run.state.spent.unpriced_calls++;
      else run.state.spent.cost_usd += cost;
    }
    const tokens = this.usages.reduce((sum, { usage }) => sum + usage.inputTokens + usage.outputTokens, 0);
    restoreStateFolder(run);
    recordTurnEnd(run.workspace.history(), this.id, tokens);
    run.save();
    run.emit({ type: 'turn_ended', worker: this.about.worker, tokens });
  }

  private append(text: string): void {
    if (!this.transcript || !text) return;
    try {
      makeFolder(dirname(this.transcript));
      appendFileSync(this.transcript, printable(text));
    } catch (error) {
      // This runs inside the agent's connection, which would take a full disk for the agent's own failure.
      this.run.abort(error);
    }
  }
}
