import type { QaRun } from '../../store/history/qa-runs.ts';
import { oneLine } from '../../text/printable.ts';
import { plural } from '../../text/units.ts';
import { describeStatus, subjectOf } from '../status-words.ts';
import { html, type Markup } from './markup.ts';
import { badge, moment, remark, type Tone } from './parts.ts';

const EARLIER_RUNS = 20;
const FINDINGS_A_RUN = 100;

const TONES: Record<string, Tone> = { PASS: 'good', FAIL: 'bad', error: 'bad' };

/** The gate's last run, and the earlier ones that had something to say. */
export function findingsSection([last, ...earlier]: readonly QaRun[]): Markup {
  if (!last) return remark('The gate has not run here.');
  const notable = earlier.filter(({ verdict, findings }) => verdict !== 'PASS' || findings.length > 0);
  const before = html`<h3>Earlier runs that found something</h3><ul class="card rows">${notable.slice(0, EARLIER_RUNS).map(runItem)}</ul>`;
  return html`<h3>The last run of the gate</h3><ul class="card rows">${runItem(last)}</ul>${notable.length > 0 && before}`;
}

function runItem(run: QaRun): Markup {
  const { at, verdict, reviewer, checks, findings } = run;
  const steps = [
    ...checks.map(
      ({ name, status }) =>
        html` · <span class="${status === 'passed' ? '' : 'bad'}"><code>${oneLine(name, 80)}</code> ${describeStatus(status)}</span>`,
    ),
    reviewer && ` · reviewed by ${reviewer}`,
  ];
  const listed = findings
    .slice(0, FINDINGS_A_RUN)
    .map(
      ({ severity, rule, path, line, message }) =>
        html`<li><span class="${TONES[severity] ?? 'doubtful'}">${severity}</span><div>${path && html`<code>${path}:${line}</code> `}${oneLine(message, 2000)} <span class="remark">(${rule})</span></div></li>`,
    );
  const hidden = findings.length - listed.length;
  return html`<li><div class="heading"><p>${subjectOf(run) || 'The whole checkout'}</p>${badge(TONES[verdict] ?? 'doubtful', verdict)}</div>
<p class="remark">${moment(at)}${steps}</p>
${listed.length > 0 && html`<ul class="findings">${listed}</ul>`}${hidden > 0 && remark(`And ${plural(hidden, 'more finding')}.`)}</li>`;
}
