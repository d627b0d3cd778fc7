import { wrapAnsi } from 'fast-wrap-ansi';
import { findPhase, phaseName, type Plan, type Task } from '../../plan/plan.ts';
import { oneLine, printable } from '../../text/printable.ts';
import type { LoopState } from '../state/schema.ts';
import { levelOf, type Pass, type TaskRecord } from '../task/record.ts';

const SUBJECT_LENGTH = { least: 20, most: 100 };
const BODY_WIDTH = 72;
const TRAILER_WIDTH = 100;

export interface Message {
  subject: string;
  body: string[];
  trailers: string[];
}

/** The subject and the body. */
export function formatMessage({ subject, body }: Message): string {
  // At the start of a line, these end a message or begin a patch for git.
  const paragraphs = body.map((text) =>
    wrapAnsi(printable(text).trim(), BODY_WIDTH, { trim: true }).replace(
      /^(?=---|#|diff -|Index: |From |[\w-]+:(?<!^Task:))/gm,
      ' ',
    ),
  );
  return `${[subject, ...paragraphs].filter(Boolean).join('\n\n')}\n`;
}

/** Adds to the trailers that a hook has written, if any. A long one is folded, as git allows and as linters ask. */
export function withTrailers(message: string, trailers: readonly string[]): string {
  const lines = trailers.map((trailer) =>
    wrapAnsi(oneLine(trailer), TRAILER_WIDTH - 1, { trim: true, hard: true }).replaceAll('\n', '\n '),
  );
  const hasOwn = /\n\n(?:(?!Task:)[\w-]+: .*\n(?: .*\n)*)+$/.test(`${message.trimEnd()}\n`);
  return lines.length > 0 ? `${message.trimEnd()}\n${hasOwn ? '' : '\n'}${lines.join('\n')}\n` : message;
}

/** A task that is in no plan has its run's id. Its words may be a stranger's, so the body does not repeat them. */
export function taskMessage(
  task: Task,
  record: TaskRecord,
  { claim, allowances, evidence }: Pass,
  runId?: string,
): Message {
  const text = oneLine(task.text);
  const subject = record.subject || subjectFrom(text);
  return {
    subject,
    body: [record.explanation ?? claim.no_change ?? '', subject === text || runId ? '' : `Task: ${text}`],
    trailers: [
      `Polaris-Task: ${runId ?? task.id}`,
      `Polaris-Agent: ${claim.agent}`,
      ...evidenceTrailers(evidence),
      ...(record.race ? [`Polaris-Race: ${record.race}`] : []),
      ...allowances.map((allowance) => `Polaris-Allow: ${allowance}`),
      ...(claim.failing_first ? [`Polaris-Failing-First: ${claim.failing_first}`] : []),
    ],
  };
}

export function evidenceTrailers(evidence: Pass['evidence']): string[] {
  return [
    `Polaris-Evidence: ${levelOf({ evidence })}`,
    ...evidence.fail_to_pass.slice(0, 3).map((test) => `Polaris-Fail-To-Pass: ${oneLine(test, 200)}`),
  ];
}

/** A long task gives its first sentence or clause. One that has none is better long than cut off. */
function subjectFrom(text: string): string {
  if (text.length <= SUBJECT_LENGTH.most) return text;
  const ends = (pattern: RegExp) =>
    [...text.matchAll(pattern)]
      .map(({ index }) => index)
      .filter((at) => at >= SUBJECT_LENGTH.least && at <= SUBJECT_LENGTH.most && isBalanced(text.slice(0, at)));
  return text.slice(
    0,
    ends(/[.;] | [—–-] /g)[0] ?? ends(/[:,] | \(| (?:so that|and|which|because|by|with|when) /g).at(-1),
  );
}

function isBalanced(text: string): boolean {
  const count = (sign: string) => text.split(sign).length - 1;
  return count('`') % 2 === 0 && count('"') % 2 === 0 && count('(') === count(')');
}

/** As in `fix(cli): …`, which a hook may then ask of every commit. */
export function isConventional(subject: string): boolean {
  return /^\w+(\(.*\))?!?: /.test(subject);
}

export function undoMessage(task: Task, commit: string, subject: string): Message {
  return {
    subject: isConventional(subject) ? `revert: ${subject}` : `Revert "${subject}"`,
    body: [`This reverts commit ${commit}.`],
    trailers: [`Polaris-Undo: ${task.id}`],
  };
}

/** For a commit that holds only the plan's marks. */
export function marksMessage(plan: Plan, { approvals, conventional }: Readonly<LoopState>): Message {
  const labels = approvals.map(({ label }) => label);
  const phases = labels.flatMap((label) => findPhase(plan, label) ?? []);
  const subject =
    labels.length === 0 ? 'Update the plan' : `Approve ${labels.length > 1 ? 'phases' : 'phase'} ${labels.join(', ')}`;
  return {
    subject: conventional ? `chore: ${subject.toLowerCase()}` : subject,
    body: phases.map(phaseName),
    trailers: [...new Set(approvals.map(({ reviewer }) => `Polaris-Reviewer: ${reviewer}`))],
  };
}

/** An approval has no commit of its own if another comes after it. */
export function withApprovals(message: Message, state: Readonly<LoopState>): Message {
  return { ...message, trailers: [...message.trailers, ...approvalTrailers(state)] };
}

export function approvalTrailers({ approvals }: Readonly<LoopState>): string[] {
  return approvals.map(({ label, reviewer }) => `Polaris-Approved: phase ${label}, by ${reviewer}`);
}
