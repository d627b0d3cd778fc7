import { PLAN_FILE } from '../config/locations.ts';
import { InputError, UnavailableError } from '../errors.ts';
import { fenced } from '../text/fence.ts';
import { printable } from '../text/printable.ts';
import { formatCount } from '../text/units.ts';
import { setMarks } from './edit.ts';
import { keepCopy, readPlan, readPlanSource, withPlanLock, writePlan } from './file.ts';
import { splitLines } from './lines.ts';
import { parsePlan } from './parse.ts';
import { isAllowance, labelOf } from './parse-task.ts';
import { allTasks, assertWorkable, EMPTY_PLAN, openPhases, type Plan } from './plan.ts';
import { MAX_SPEC_LENGTH, type PlanBrief, plannerPrompt, plannerRetryPrompt } from './prompt.ts';

const PHASE_HEADINGS = [/^\s*#+\W*phase\s*\d/i, /^[*_]{0,2}phase\s*\d/i];
/** A plan's line has a limit, so a longer one is broken into pieces. */
const LINE_PIECE = /.{1,9000}/g;

export function assertPlannable(task: string): void {
  if (task.length <= MAX_SPEC_LENGTH) return;
  throw new InputError(
    `the task is over the limit of ${formatCount(MAX_SPEC_LENGTH)} characters`,
    'Put it in a file in the repository, and name that file in the task.',
  );
}

/** Has a planner write a plan. An answer that can't be read gets one retry, with the error. */
export async function draftPlan(brief: PlanBrief, askPlanner: (prompt: string) => Promise<string>): Promise<Plan> {
  const answer = await askPlanner(plannerPrompt(brief));
  const first = planIn(answer, brief);
  if (!(first instanceof InputError)) return first;
  const second = planIn(
    await askPlanner(plannerRetryPrompt(brief, answer, `${first.message}\n${first.advice}`)),
    brief,
  );
  if (!(second instanceof InputError)) return second;
  throw new UnavailableError(
    `the planner twice gave an answer that is not a plan (${second.message})`,
    `Route plan to another agent, or write ${PLAN_FILE} yourself.`,
  );
}

/** The plan with the user's request on top, where all who work on it read it. In a fence, none of it is a task. */
export function withRequest(plan: Plan, request: string): Plan {
  const text = printable(request).replace(/.+/g, (line) => line.match(LINE_PIECE)?.join('\n') ?? line);
  return parsePlan(`${EMPTY_PLAN}\nThe request:\n\n${fenced(text)}\n${plan.source.slice(EMPTY_PLAN.length)}`);
}

/** What the planner says that it had to assume, each after its task's id. */
export function assumptionsIn(plan: Plan): string[] {
  return allTasks(plan).flatMap(({ id, details }) =>
    details.flatMap((line) => /^\W*(assumes: .+)/i.exec(line)?.slice(1) ?? []).map((text) => `${id} ${text}`),
  );
}

/** The plan in an answer, without the talk around it, with nothing marked as done, and with nothing allowed. */
function planIn(answer: string, { isStrangers }: PlanBrief): Plan | InputError {
  try {
    const found = setMarks(parsePlan(`${EMPTY_PLAN}\n${phasesIn(answer)}\n`), {
      task: () => 'open',
      phase: () => 'PENDING',
    });
    assertWorkable(found);
    const lines = splitLines(found.source).slice(0, allTasks(found).at(-1)?.lastLine);
    const isGranted = (line: string) => isAllowance(line) || (isStrangers && labelOf(line) === 'check');
    return parsePlan(lines.filter((line) => !isGranted(line)).join(''));
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** From the first phase's heading to the end of the code fence around the plan, if there is one. */
function phasesIn(answer: string): string {
  const lines = printable(answer).split('\n');
  // The talk may name the phases too, so real headings go first.
  const heading = PHASE_HEADINGS.find((pattern) => lines.some((line) => pattern.test(line)));
  if (!heading) return lines.join('\n').trim();
  const first = lines.findIndex((line) => heading.test(line));
  const last = lines.findLastIndex((line) => heading.test(line));
  const fences = lines.slice(0, first).flatMap((line) => /(?:`{3,}|~{3,})(?=\w*\s*$)/.exec(line) ?? []);
  const fence = fences.length % 2 === 1 ? fences.at(-1) : undefined;
  const end = lines.findIndex((line, index) => index > last && line.trimEnd() === fence);
  return lines.slice(first, end < 0 ? undefined : end).join('\n');
}

/** Throws if writing a new plan would lose open work. */
export function assertReplaceable(root: string): void {
  const plan = readPlan(root);
  if (!plan?.source.trim() || (plan.phases.length > 0 && openPhases(plan).length === 0)) return;
  throw new InputError(
    `${PLAN_FILE} holds a plan that is not finished`,
    'Run polaris-loop without a task to go on with it, or add --replace to plan anew.',
  );
}

/** Writes a new plan, and returns where the old one was kept, if there was one. */
export function installPlan(root: string, plan: Plan): Promise<string | undefined> {
  return withPlanLock(root, () => {
    const old = readPlanSource(root);
    const copy = old?.trim() ? keepCopy(root, old) : undefined;
    writePlan(root, plan);
    return copy;
  });
}
