import { type Phase, type Plan, phaseName, type Status, type Task } from '../../plan/plan.ts';
import { describeStatus } from '../status-words.ts';
import { html, type Markup } from './markup.ts';
import { badge, remark, type Tone } from './parts.ts';

const TONES: Record<Status, Tone> = { PENDING: 'plain', IN_PROGRESS: 'busy', APPROVED: 'good' };

export function planSection({ phases }: Plan): Markup {
  return phases.length > 0 ? html`<div class="phases">${phases.map(phaseCard)}</div>` : remark('There is no plan.');
}

function phaseCard(phase: Phase): Markup {
  return html`<div class="card">
<div class="heading"><h3>${phaseName(phase)}</h3>${badge(TONES[phase.status], describeStatus(phase.status))}</div>
<ul class="tasks">${phase.tasks.map(taskItem)}</ul>
</div>`;
}

function taskItem({ text, done, inProgress, checks }: Task): Markup {
  const [tone, mark, name] = done
    ? ['good', '✓', 'done']
    : inProgress
      ? ['busy', '●', 'in progress']
      : ['plain', '○', 'open'];
  const commands = checks.map((check) => html`<code class="remark">${check}</code>`);
  return html`<li><span class="${tone}" role="img" aria-label="${name}">${mark}</span><div>${text}${commands}</div></li>`;
}
