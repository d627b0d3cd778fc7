import { InputError } from '../errors.ts';
import { addDetails, addPhase, addTasks, setMarks } from './edit.ts';
import { splitLines } from './lines.ts';
import { parsePlan } from './parse.ts';
import { isAllowance, labelOf } from './parse-task.ts';
import { allTasks, findPhase, type Phase, type Plan, type Task } from './plan.ts';
import { withProse } from './prose.ts';

/** `plan` with the tasks that a worker added to its copy, which was `shown`. They bring no command, and grant nothing. */
export function withProposals(plan: Plan, shown: string, edited: string): Plan {
  const [before, after] = [parsePlan(shown), parseOrNothing(edited)];
  if (!after) return plan;
  const [known, kept] = [tasksByKey(plan), tasksByKey(after)];
  // The words alone, quoted, so that no form of a line can be read as a check or an allowance.
  const isWords = (line: string) => line.trim() !== '' && labelOf(line) !== 'check' && !isUsersWord(line);
  const proposals = (phase: Phase) =>
    addedTo(findPhase(before, phase.label), phase, kept)
      .filter(({ key }) => !known.has(key))
      .map((task) => ({ ...task, details: task.details.filter(isWords).map((line) => `> ${line.trim()}`) }));
  const grown = withAdditions(plan, after, proposals);
  const isHarmless = (task: Task) => known.has(task.key) || task.checks.length + task.allowances.length === 0;
  return allTasks(grown).every(isHarmless) ? grown : plan;
}

/** A formatter's version of `plan`, with the marks of `plan`. One that changes what is asked for is not taken. */
export function withLayout(plan: Plan, formatted: string): Plan {
  const found = parseOrNothing(formatted);
  const asked = (each: Plan) =>
    JSON.stringify(allTasks(each).map(({ key, checks, allowances }) => [key, checks, allowances]));
  if (!found || asked(found) !== asked(plan)) return plan;
  const known = tasksByKey(plan);
  return setMarks(found, {
    task: ({ key }) => known.get(key)?.mark,
    phase: ({ label }) => findPhase(plan, label)?.status,
  });
}

/** Joins two lines of descent from the plan `seed`: the loop's, and the user's edits to their own copy. */
export function mergePlans(seed: Plan, loops: Plan, users: Plan): Plan {
  if (users.source === seed.source) return loops;
  const [before, ours, theirs] = [tasksByKey(seed), tasksByKey(loops), tasksByKey(users)];
  const isLoopsOwn = ({ key }: Task) => !before.has(key) && !theirs.has(key);
  let plan = withAdditions(withoutRemovals(users, before, ours), loops, ({ tasks }) => tasks.filter(isLoopsOwn));
  for (const { key, details } of theirs.values()) {
    const had = [...details, ...(before.get(key)?.details ?? [])].map((line) => line.trim());
    const added = ours.get(key)?.details.filter((line) => !had.includes(line.trim())) ?? [];
    if (added.length > 0) plan = addDetails(plan, key, added);
  }
  // The user's copy may show the loop's marks of an earlier moment.
  const answers = (task?: Task) => task?.details.filter(isUsersWord).length ?? 0;
  const isLoopsMark = ({ key, mark }: Task) =>
    mark === (before.get(key)?.mark ?? 'open') ||
    mark === 'in_progress' ||
    (mark === 'blocked' && answers(ours.get(key)) > answers(theirs.get(key)));
  const isLoopsStatus = ({ label, status }: Phase) => {
    const was = findPhase(seed, label)?.status ?? 'PENDING';
    return status === was || (was === 'PENDING' && status === 'IN_PROGRESS');
  };
  return setMarks(keepingProse(plan, loops, seed), {
    task: (task) => (isLoopsMark(task) ? ours.get(task.key)?.mark : undefined),
    phase: (phase) => (isLoopsStatus(phase) ? findPhase(loops, phase.label)?.status : undefined),
  });
}

/** `plan` without the tasks, and the lines under them, that `before` has and `after` has not. */
function withoutRemovals(plan: Plan, before: ReadonlyMap<string, Task>, after: ReadonlyMap<string, Task>): Plan {
  const has = (task: Task | undefined, line: string) => task?.details.some((each) => each.trim() === line.trim());
  const removed = new Set(
    allTasks(plan).flatMap(({ key, line, details }) => {
      const [was, is] = [before.get(key), after.get(key)];
      if (was && !is) return [line, ...details.map((_, index) => line + 1 + index)];
      return details.flatMap((text, index) => (has(was, text) && !has(is, text) ? line + 1 + index : []));
    }),
  );
  const kept = splitLines(plan.source).filter((_, index) => !removed.has(index + 1));
  return removed.size > 0 ? parsePlan(kept.join('')) : plan;
}

function tasksByKey(plan: Plan): Map<string, Task> {
  return new Map(allTasks(plan).map((task) => [task.key, task]));
}

function isUsersWord(line: string): boolean {
  return isAllowance(line) || labelOf(line) === 'answer';
}

export function parseOrNothing(source: string): Plan | undefined {
  try {
    return parsePlan(source);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** What is prose in one plan can be read as a task, or hide one, in another. It is left out then. */
function keepingProse(plan: Plan, from: Plan, since?: Plan): Plan {
  const work = ({ phases }: Plan) =>
    JSON.stringify(
      phases.map(({ status, tasks }) => [status, tasks.map(({ key, mark, details }) => [key, mark, details])]),
    );
  const changed = parseOrNothing(withProse(plan, from, since));
  return changed && work(changed) === work(plan) ? changed : plan;
}

/** A new task is the rewording of one that went missing if it stands in its place and shares words with it. */
function addedTo(before: Phase | undefined, { tasks }: Phase, kept: ReadonlyMap<string, Task>): Task[] {
  const old = before?.tasks ?? [];
  const keys = new Set(old.map(({ key }) => key));
  const rewords = (task: Task, index: number) => {
    const replaced = old[index];
    return replaced !== undefined && !kept.has(replaced.key) && sharesSubject(replaced.text, task.text);
  };
  return tasks.filter((task, index) => !keys.has(task.key) && task.mark !== 'done' && !rewords(task, index));
}

/** The first word is mostly a verb, which tasks about different things have in common. */
function sharesSubject(one: string, other: string): boolean {
  const subject = (text: string) => (text.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).slice(1);
  const words = subject(one);
  return words.filter((word) => subject(other).includes(word)).length * 2 > words.length;
}

function withAdditions(plan: Plan, from: Plan, additions: (phase: Phase) => Task[]): Plan {
  let grown = plan;
  for (const phase of from.phases) {
    const added = additions(phase);
    if (added.length === 0) continue;
    if (!findPhase(grown, phase.label)) grown = addPhase(grown, phase.label, phase.title);
    grown = addTasks(grown, phase.label, added);
  }
  return grown;
}
