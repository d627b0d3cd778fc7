import type { TurnRecord } from '../../store/history/turns.ts';
import { oneLine } from '../../text/printable.ts';
import { formatCount, plural } from '../../text/units.ts';
import type { LoopStatus } from '../status-loop.ts';
import { formatElapsed } from '../status-words.ts';
import type { Transcript } from '../transcripts.ts';
import { html, type Markup } from './markup.ts';
import { bar, legend, moment, remark, type Tone } from './parts.ts';
import { layOut } from './schedule.ts';

const THINNEST_BAR = 0.006;

export const TURN_COLOURS = { good: 'passed', bad: 'failed', busy: 'under way', plain: 'not judged' };

export function toneOf(turn: TurnRecord, { workers }: LoopStatus): Tone {
  if (workers.some((worker) => worker.turn === turn)) return 'busy';
  return turn.passed === null ? 'plain' : turn.passed ? 'good' : 'bad';
}

/** A row for each turn, with a bar for when it ran. It opens to the turn's transcript. */
export function timelineSection(
  loop: LoopStatus | undefined,
  now: number,
  transcriptOf: ((path: string) => Transcript | undefined) | undefined,
): Markup {
  if (!loop?.turns.length) return remark('No loop has taken a turn here.');
  const { turns, state, condition } = loop;
  const lastSeen = condition === 'running' ? now : Date.parse(state.updated_at);
  const endOf = ({ at, endedAt }: TurnRecord) => Math.max(at, endedAt ?? lastSeen);
  const places = layOut(turns.map((turn) => ({ from: turn.at, to: endOf(turn) })));
  const earlier = Object.values(state.spent.turns).reduce((sum, count) => sum + count, -turns.length);

  const rows = turns.map((turn, index) => {
    const { start = 0, length = 0 } = places[index] ?? {};
    const tone = toneOf(turn, loop);
    const activity = loop.workers.find((worker) => worker.turn === turn)?.activity;
    const [outcome = activity, ...failures] = turn.result?.split('\n') ?? [];
    return html`<details class="turn" id="turn-${turn.id}"><summary>
<span class="number">${Math.max(earlier, 0) + index + 1}</span>
<span class="what"><span>${oneLine(turn.subject, 200)}</span><span class="remark">${turn.stage} by ${turn.agent}${outcome && html` · <span class="${tone}">${oneLine(outcome, 200)}</span>`}</span>${failures.map((line) => html`<code class="remark">${line}</code>`)}</span>
${bar({ start: Math.min(start, 1 - THINNEST_BAR), length: Math.max(length, THINNEST_BAR), colour: tone })}
<span class="figure">${formatElapsed(endOf(turn) - turn.at)}</span>
</summary><div class="transcript">
<p class="remark">${moment(turn.at)} · worker ${turn.worker} · ${formatCount(turn.tokens)} tokens<br><code>${turn.transcript}</code></p>
${transcriptOf && transcript(transcriptOf(turn.transcript))}
</div></details>\n`;
  });
  return html`<div class="heading">${remark(caption(earlier, transcriptOf !== undefined))}${legend(TURN_COLOURS)}</div>
<div class="card turns">${rows}</div>`;
}

function caption(earlier: number, hasTranscripts: boolean): string {
  return [
    earlier > 0 && `${plural(earlier, 'earlier turn')} left out.`,
    'Long pauses are shortened.',
    hasTranscripts && 'Open a turn to read its transcript.',
  ]
    .filter(Boolean)
    .join(' ');
}

function transcript(found: Transcript | undefined): Markup {
  if (!found) return remark('The transcript is no longer there.');
  return html`${found.prompt && html`<details><summary>Prompt</summary><pre>${found.prompt}</pre></details>`}
<pre>${found.answer || 'Nothing was said.'}</pre>`;
}
