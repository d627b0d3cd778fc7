import { labelOf } from '../../plan/parse-task.ts';
import { findPhase, findTask, type Phase, phaseName, type Plan, type Task } from '../../plan/plan.ts';
import { MAX_SPEC_LENGTH } from '../../plan/prompt.ts';
import { type Evidence, explainEvidence } from '../../qa/evidence/receipt.ts';
import type { Words } from '../../qa/exam/exam.ts';
import type { Database } from '../../store/database.ts';
import { latestNotes } from '../../store/history/notes.ts';
import { clip } from '../../text/clip.ts';
import { oneLine } from '../../text/printable.ts';
import { digest } from '../task/progress.ts';

// What a reviewer is told that a change was meant to do.

const USERS_NOTES = 30;

/** What the user has written for whoever works on, or reviews, these tasks: the prose above them, and notes. */
export function guidanceFor(plan: Plan, tasks: readonly Task[], history: Database | undefined): string {
  const phases = tasks.map(({ phase }) => findPhase(plan, phase)?.prose);
  const headings = tasks.map(({ key }) => findTask(plan, key)?.prose);
  const prose = [...new Set([plan.prose, ...phases, ...headings])].filter(Boolean).join('\n\n');
  const notes = history ? latestNotes(history, USERS_NOTES, 'people') : [];
  return [clip(prose, MAX_SPEC_LENGTH + 12_000), notes.map(({ text }) => `- ${oneLine(text)}`).join('\n')]
    .filter(Boolean)
    .join('\n\n');
}

export function listTasks(phases: readonly Phase[]): string {
  const item = ({ text, mark, details }: Task) =>
    mark === 'skipped'
      ? `- ${text} (SKIPPED by the user, and so not to be done)`
      : [`- ${text}`, ...details.map((line) => `  ${line}`)].join('\n');
  return clip(phases.map((phase) => [phaseName(phase), ...phase.tasks.map(item)].join('\n')).join('\n\n'), 16_000);
}

function withGuidance(brief: string, guidance: string): string {
  return guidance ? `${brief}\n\nThe user also says this, of work that may include other tasks:\n\n${guidance}` : brief;
}

/** What the exams of these tasks have shown, so that a phase's reviewer need not show it again. */
export function examsOf(tasks: readonly Task[], evidenceOf: (task: Task) => Evidence | undefined): string {
  const shown = tasks.flatMap((task) => {
    const requirements = evidenceOf(task)?.requirements ?? [];
    const lines = requirements.map(({ text, status }) => `  - ${status}: ${text}`);
    return lines.length > 0 ? [`- ${oneLine(task.text, 100)}`, ...lines] : [];
  });
  return shown.length > 0
    ? `\n\nAn examiner has tested these tasks one by one, so look at how they fit together, and at what is not met here:\n\n${clip(shown.join('\n'), 4000)}`
    : '';
}

export function phaseBrief(phase: Phase, goal: string | null, guidance: string): string {
  const context = goal
    ? `\n\nThis phase is one step towards the following. Other phases may cover the rest.\n${goal}`
    : '';
  return withGuidance(listTasks([phase]) + context, guidance);
}

/** For the last review. Its first line names the phase, as every brief's does. */
export function planBrief(last: Phase, phases: readonly Phase[], goal: string | null, guidance: string): string {
  const brief = [
    `${phaseName(last)}, and the plan as a whole`,
    'This is the last review, and the change is all that the plan has made. Judge whether its parts work together, and whether anything that was asked for is missing.',
    goal && `What the user asked for:\n${goal}`,
    listTasks(phases),
  ];
  return withGuidance(brief.filter(Boolean).join('\n\n'), guidance);
}

export function examBrief(task: Task, guidance: string): string {
  return withGuidance(clip([task.text, ...task.details].join('\n'), 8000), guidance);
}

/** A check or an allowance asks for nothing new. */
export function examWords({ text, details }: Task, guidance: string): Words {
  const labelled = (label?: string) => details.filter((line) => labelOf(line) === label);
  return { asked: digest([text, ...labelled(), guidance].join('\n')), answered: digest(labelled('answer').join('\n')) };
}

/** For an examiner or the reviewer of one task, who have no other word of what the user asked the loop for. */
export function withGoal(guidance: string, goal: string | null): string {
  return [goal, guidance].filter(Boolean).join('\n\n');
}

export function unprovenBrief(task: Task, evidence: Evidence, guidance: string): string {
  const brief = `${clip([task.text, ...task.details].join('\n'), 8000)}

The checks pass, but running the code did not prove that this task is done:

${explainEvidence(evidence)}

So you decide. Pass it if the change does all that the task asks, and the task justifies what is listed above. A missing test is no defect in itself. Other tasks may do the rest of the project's work.`;
  return withGuidance(brief, guidance);
}

export function noChangeBrief(task: Task, reason: string, guidance: string): string {
  const brief = `A worker changed nothing for the task below, and says: ${oneLine(reason, 1000)}
Judge only whether the code as it stands does all that the task asks.

${clip([task.text, ...task.details].join('\n'), 8000)}`;
  return withGuidance(brief, guidance);
}

export function failingFirstBrief(task: Task, reason: string, failure: string, guidance: string): string {
  const brief = `The checks fail with this change, and its worker says that they are meant to: ${oneLine(reason, 1000)}
Pass it only if the task below asks for tests that fail until later work is done, the new tests are the right ones, and nothing else has been broken.

${clip([task.text, ...task.details].join('\n'), 8000)}

${failure}`;
  return withGuidance(brief, guidance);
}
