import { checkLine, type NewTask } from '../plan/edit.ts';
import type { CheckResult } from '../qa/checks/result.ts';
import { describeFinding, type GateReport } from '../qa/report.ts';
import { oneLine } from '../text/printable.ts';

const MAX_TASKS = 10;
const QUOTED_LINES = 20;

/** The tasks that a phase's failed gate calls for. `mustPass` says that old failures count too. */
export function tasksFrom({ checks, findings, review }: GateReport, mustPass: boolean): NewTask[] {
  const failed = checks.filter(({ status, atBase }) => status !== 'passed' && (mustPass || atBase !== 'same'));
  const errors = findings
    .filter(({ severity }) => severity === 'error')
    .map((found) => oneLine(describeFinding(found), 600));
  const distinct = [...new Set(errors)];
  const tasks = [
    ...failed.map(taskForCheck),
    ...distinct.slice(0, MAX_TASKS).map((error) => ({ text: `Fix ${error}` })),
  ];
  if (distinct.length > MAX_TASKS)
    return [...tasks, { text: 'Fix the remaining findings', details: quote(distinct.slice(MAX_TASKS)) }];
  if (tasks.length > 0 || !review?.verdict) return tasks;
  return [{ text: `Address the review, whose verdict was ${review.verdict}`, details: quote(review.text.split('\n')) }];
}

function taskForCheck({ name, command, output }: CheckResult): NewTask {
  const check = /[\r\n]/.test(command.trim()) ? [] : [checkLine(command.trim())];
  return { text: `Make the check ${oneLine(name, 200)} pass`, details: [...check, ...quote(output.split('\n'))] };
}

/** Quoted, so that nothing in a program's or an agent's text can be read as a task, a check or a heading. */
function quote(lines: string[]): string[] {
  const said = lines.filter((line) => line.trim() && !/^\W*VERDICT:/.test(line));
  return said.slice(-QUOTED_LINES).map((line) => `> ${oneLine(line, 300)}`);
}
