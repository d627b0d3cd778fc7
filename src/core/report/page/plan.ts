import { type Phase, phaseName, type PhaseStatus, type Task, type TaskMark } from '../../plan/plan.ts';
import { receiptLines } from '../../qa/evidence/receipt.ts';
import type { FileDiff } from '../diffs.ts';
import { legendOf, readFirst, standingOf, STANDINGS } from '../reading.ts';
import { describeResult, describeStatus, NEED_VERBS } from '../status-words.ts';
import type { Status } from '../status.ts';
import { diffView } from './diff.ts';
import { html, type Markup } from './markup.ts';
import { badge, remark, type Tone } from './parts.ts';

const TONES: Record<PhaseStatus, Tone> = { PENDING: 'plain', IN_PROGRESS: 'busy', APPROVED: 'good' };

const SIGNS: Record<TaskMark, [Tone, string]> = {
  open: ['plain', '○'],
  in_progress: ['busy', '●'],
  blocked: ['doubtful', '?'],
  skipped: ['plain', '–'],
  done: ['good', '✓'],
};

export type Diffs = ReadonlyMap<string, readonly FileDiff[]>;

export function needsSection({ needs }: Status): Markup | undefined {
  const items = needs.map(
    ({ id, task, reason, cause, command }) =>
      html`<li><p><b>${id} ${task}</b> ${NEED_VERBS[cause]}:</p><p>${reason}</p><pre>${command}</pre></li>`,
  );
  return needs.length > 0 ? html`<h2>Needs you</h2><ul class="card rows needs">${items}</ul>` : undefined;
}

export function doubtsSection({ results, granted }: Status): Markup | undefined {
  const items = readFirst(results, granted).map(
    ({ id, task, why }) => html`<li><p><a href="#task-${id}">${id}</a> ${task}</p>${why.map(remark)}</li>`,
  );
  return items.length > 0 ? html`<h2>Read first</h2><ul class="card rows">${items}</ul>` : undefined;
}

export function planSection(status: Status, diffs: Diffs): Markup {
  const cards = status.plan.phases.map((phase) => phaseCard(phase, status, diffs));
  return cards.length > 0
    ? html`<div class="phases">${cards}</div>${legendOf(status.results).map(remark)}`
    : remark('There is no plan.');
}

function phaseCard(phase: Phase, status: Status, diffs: Diffs): Markup {
  return html`<div class="card">
<div class="heading"><h3>${phaseName(phase)}</h3>${badge(TONES[phase.status], describeStatus(phase.status))}</div>
<ul class="tasks">${phase.tasks.map((task) => taskItem(task, status, diffs))}</ul>
</div>`;
}

function taskItem({ id, text, mark, checks }: Task, { results, loop }: Status, diffs: Diffs): Markup {
  const result = results.find((each) => each.id === id);
  const standing = standingOf(result);
  const [tone, sign] = standing && standing !== 'proven' ? ['doubtful', STANDINGS[standing].sign] : SIGNS[mark];
  const label = standing ? STANDINGS[standing].meaning : describeStatus(mark);
  const commands = checks.map((check) => html`<code class="remark">${check}</code>`);
  const account = result && remark(describeResult(result));
  const receipt = result?.evidence && receiptLines({ ...result.evidence, noticed: [] }).map(remark);
  const turns = (loop?.turns ?? [])
    .filter(({ subject }) => subject === text)
    .map((turn) => html` <a href="#turn-${turn.id}">${turn.stage}${turn.passed === 0 && ', failed'}</a>`);
  const files = diffs.get(result?.commit ?? '');
  const diff = files?.length
    ? html`<details class="change"><summary>Diff</summary>${result?.explanation && html`<p>${result.explanation}</p>`}${diffView(files, result?.evidence ?? null)}</details>`
    : undefined;
  return html`<li id="task-${id}"><span class="${tone}" role="img" aria-label="${label}">${sign}</span><div><span class="remark">${id}</span> ${text}${commands}${account}${receipt}${turns.length > 0 && html`<p class="remark links">Turns:${turns}</p>`}</div>${diff}</li>`;
}
