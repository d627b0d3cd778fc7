import { basename } from 'node:path';
import { oneLine } from '../../text/printable.ts';
import { plural } from '../../text/units.ts';
import { askedOf } from '../reading.ts';
import type { LoopCondition, LoopStatus } from '../status-loop.ts';
import { describeBehind, describeEnd, describeStages, progressOf, spendingOf } from '../status-words.ts';
import type { Status } from '../status.ts';
import { html, type Markup } from './markup.ts';
import { badge, moment, type Tone } from './parts.ts';
import { doubtsSection, needsSection } from './plan.ts';

const TONES: Record<LoopCondition, Tone> = { running: 'busy', finished: 'good', stopped: 'doubtful', crashed: 'bad' };

/** The top of the page: what was asked, how it stands, and what it took. */
export function overview(status: Status): Markup {
  const { root, plan, loop, behind, problems } = status;
  const end = loop && describeEnd(loop);
  const alerts = [
    ...(end ? [`The loop stopped: ${end}`] : []),
    ...(behind ? [describeBehind(behind)] : []),
    ...problems,
  ];
  const tiles = figuresOf(status).map(
    ([name, figure, rest]) =>
      html`<div><dt>${name}</dt><dd>${figure}${rest && html` <small>${rest}</small>`}</dd></div>`,
  );
  return html`<div class="title"><h1>${basename(root)}</h1>${loop && badge(TONES[loop.condition], loop.condition)}</div>
${loop && origin(loop, askedOf(loop.state.task, plan))}
${needsSection(status)}
${alerts.map((alert) => html`<p class="alert">${alert}</p>`)}
${doubtsSection(status)}
${tiles.length > 0 && html`<dl class="tiles">${tiles}</dl>`}`;
}

function origin({ state: { started_at, checkout, spent } }: LoopStatus, asked: string): Markup {
  const branch = checkout.branch && html` on <code>${checkout.branch}</code>`;
  return html`${asked && html`<p class="goal">${oneLine(asked, 600)}</p>`}
<p class="remark">Started ${moment(Date.parse(started_at))} · ${plural(spent.commits, 'task')} committed${branch}</p>`;
}

type Figure = [name: string, figure: string | number, rest?: string];

function figuresOf({ plan, loop, at }: Status): Figure[] {
  const { done, skipped, tasks, approved, phases } = progressOf(plan);
  const progress: Figure[] = [
    ['Tasks done', done, `of ${tasks}${skipped > 0 ? `, ${skipped} skipped` : ''}`],
    ['Phases approved', approved, `of ${phases}`],
  ];
  if (!loop) return phases > 0 ? progress : [];
  const { time, tokens, cost } = spendingOf(loop, at);
  return [
    ...progress,
    ['Iterations', loop.state.iteration, `of ${loop.state.max_iterations}`],
    ['Time', time],
    ['Tokens', tokens, describeStages(loop)],
    ['Cost at API prices', cost ?? 'unknown'],
  ];
}
