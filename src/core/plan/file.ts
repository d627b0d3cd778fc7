import { isUtf8 } from 'node:buffer';
import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { PLAN_FILE } from '../config/locations.ts';
import { InputError } from '../errors.ts';
import { replaceWorkFile } from '../git/work-file.ts';
import { withLock } from '../store/lock.ts';
import { replaceFile } from '../store/replace-file.ts';
import { prepareStateFolder } from '../store/state-folder.ts';
import { readBytes } from '../text/files.ts';
import { formatBytes, MB } from '../text/units.ts';
import { parsePlan } from './parse.ts';
import type { Plan } from './plan.ts';

const MAX_PLAN_BYTES = 1 * MB;

/** Where Ralph and Task Master keep their tasks. */
const OTHER_PLANS = [
  'prd.json',
  'scripts/ralph/prd.json',
  'tasks.json',
  'tasks/tasks.json',
  '.taskmaster/tasks/tasks.json',
];

/** The text of the project's plan, BOM and all, or undefined if it has none. */
export function readPlanSource(root: string): string | undefined {
  const bytes = readBytes(planPath(root), MAX_PLAN_BYTES);
  // Bytes that were read as something else could not be written back as they were.
  if (bytes && (!isUtf8(bytes) || bytes.includes(0)))
    throw new InputError(`${PLAN_FILE} is not UTF-8 text`, 'Save it as UTF-8.');
  return bytes?.toString();
}

export function readPlan(root: string): Plan | undefined {
  const source = readPlanSource(root);
  return source === undefined ? undefined : parsePlan(source);
}

export function requirePlan(root: string): Plan {
  const plan = readPlan(root);
  if (plan) return plan;
  throw new InputError(
    `there is no ${PLAN_FILE} in ${root}`,
    conversionAdvice(root) ?? 'Write one, or have it drafted: polaris-plan draft "TASK"',
  );
}

/** What to do if the project has another tool's plan. */
export function conversionAdvice(root: string): string | undefined {
  const found = OTHER_PLANS.find((path) => existsSync(join(root, path)));
  return found && `To turn ${found} into a plan: polaris-plan draft --spec ${found}`;
}

/** Write only while holding the lock. */
export function writePlan(root: string, plan: Plan): void {
  if (Buffer.byteLength(plan.source) > MAX_PLAN_BYTES) {
    throw new InputError(
      `${PLAN_FILE} would be over the limit of ${formatBytes(MAX_PLAN_BYTES)}`,
      'Remove finished phases.',
    );
  }
  replaceWorkFile(root, planPath(root), plan.source);
}

/** Keeps other commands from editing the plan until `work` is done, so that neither loses the other's edit. */
export function withPlanLock<T>(root: string, work: () => T | Promise<T>): Promise<T> {
  return withLock(join(prepareStateFolder(root), 'plan.lock'), work);
}

/** Saves a plan that is about to be written over, and returns the copy's path. */
export function keepCopy(root: string, source: string): string {
  const path = copyPath(root);
  replaceFile(path, source);
  return path;
}

function copyPath(root: string): string {
  return join(prepareStateFolder(root), 'plans', `${new Date().toISOString().replaceAll(':', '')}.md`);
}

/** A cloned repository could link the plan to any file of the user's. */
function planPath(root: string): string {
  const path = join(root, PLAN_FILE);
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new InputError(`${PLAN_FILE} is a symbolic link`, 'Put the plan itself there.');
  }
  return path;
}
