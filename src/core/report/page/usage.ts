import { formatCount, formatDuration, plural } from '../../text/units.ts';
import type { LoopStatus } from '../status-loop.ts';
import type { UsageGroup, UsageReport } from '../usage.ts';
import { formatCost, formatTokens, meanLatencyOf, type UsageTotals } from '../usage-totals.ts';
import { type Content, html, type Markup } from './markup.ts';
import { bar, legend, percent, remark } from './parts.ts';
import { TURN_COLOURS, toneOf } from './timeline.ts';

/** With fewer turns than this, columns keep the width that they would have with so many. */
const FEWEST_COLUMNS = 12;

const FIGURES: Record<string, (totals: UsageTotals) => string> = {
  Calls: ({ calls }) => formatCount(calls),
  Input: (totals) => formatTokens(totals, totals.inputTokens),
  Output: (totals) => formatTokens(totals, totals.outputTokens),
  Latency: (totals) => {
    const latency = meanLatencyOf(totals);
    return latency === null ? '-' : formatDuration(latency);
  },
  Cost: formatCost,
};

export function usageSection({ groups, total }: UsageReport, loop: LoopStatus | undefined): Markup {
  if (groups.length === 0) return remark('No calls were recorded.');
  return html`<div class="charts">${loop && tokensByTurn(loop)}${tokensByAgent(groups)}${passRates(groups)}</div>
<div class="card table" role="region" aria-label="Usage by agent" tabindex="0"><table>
<thead><tr>${['Agent', ...Object.keys(FIGURES)].map((title) => html`<th scope="col">${title}</th>`)}</tr></thead>
<tbody>${groups.map((group) => tableRow(group.keys[0], group))}</tbody>
${groups.length > 1 && html`<tfoot>${tableRow('Total', total)}</tfoot>`}
</table></div>
${remark('Figures by agent cover all calls in this project. Costs are API-equivalent estimates; + marks a sum without the calls of unknown price, and ~ a count that holds estimates.')}`;
}

function tableRow(name: Content, totals: UsageTotals): Markup {
  return html`<tr><th scope="row">${name}</th>${Object.values(FIGURES).map((figure) => html`<td>${figure(totals)}</td>`)}</tr>`;
}

function chart(kind: string, title: string, key: Content, body: Content): Markup {
  return html`<div class="card ${kind}"><div class="heading"><h3>${title}</h3>${key}</div>${body}</div>`;
}

function tokensByTurn(loop: LoopStatus): Content {
  const { turns } = loop;
  const most = Math.max(0, ...turns.map(({ tokens }) => tokens));
  if (most === 0) return undefined;
  const pitch = 1 / Math.max(turns.length, FEWEST_COLUMNS);
  const columns = turns.map((turn, index) => {
    const share = turn.tokens / most;
    return html`<rect class="${toneOf(turn, loop)}" x="${percent((index + 0.15) * pitch)}" width="${percent(0.7 * pitch)}" y="${percent(1 - share)}" height="${percent(share)}"><title>${turn.agent}, ${formatCount(turn.tokens)} tokens: ${turn.subject}</title></rect>`;
  });
  const summary = `The tokens of ${plural(turns.length, 'turn')}, at most ${formatCount(most)}. The timeline gives each.`;
  const axis = [most, most / 2, 0].map((tokens) => html`<span>${formatCount(tokens)}</span>`);
  return chart(
    'wide',
    'Tokens by turn',
    legend(TURN_COLOURS),
    html`<div class="columns"><div class="axis" aria-hidden="true">${axis}</div><svg role="img" aria-label="${summary}"><line x2="100%"/><line x2="100%" y1="50%" y2="50%"/>${columns}</svg></div>`,
  );
}

function tokensByAgent(groups: readonly UsageGroup[]): Markup {
  const most = Math.max(...groups.map(({ inputTokens, outputTokens }) => inputTokens + outputTokens));
  const rows = groups.map((group) => {
    const [input, output] = [group.inputTokens / most, group.outputTokens / most];
    const spans = bar({ start: 0, length: input, colour: 'busy' }, { start: input, length: output, colour: 'second' });
    return barRow(group, spans, formatTokens(group, group.inputTokens + group.outputTokens));
  });
  return chart(
    '',
    'Tokens by agent',
    legend({ busy: 'input', second: 'output' }),
    html`<div class="bars">${rows}</div>`,
  );
}

function passRates(groups: readonly UsageGroup[]): Markup {
  const rows = groups
    .filter(({ qaJudged }) => qaJudged > 0)
    .map((group) => {
      const rate = group.qaPassed / group.qaJudged;
      const spans = bar({ start: 0, length: rate, colour: 'good' }, { start: rate, length: 1 - rate, colour: 'bad' });
      return barRow(group, spans, `${Math.round(100 * rate)}% of ${group.qaJudged}`);
    });
  const body = rows.length > 0 ? html`<div class="bars">${rows}</div>` : remark("The gate has judged no agent's work.");
  return chart('', 'Pass rate at the gate', legend({ good: 'passed', bad: 'failed' }), body);
}

function barRow({ keys }: UsageGroup, spans: Markup, figure: string): Markup {
  return html`<span>${keys[0]}</span>${spans}<span class="figure">${figure}</span>`;
}
