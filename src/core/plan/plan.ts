import { PLAN_FILE } from '../config/locations.ts';
import { InputError } from '../errors.ts';

export const EMPTY_PLAN = '# Polaris Plan\n';

export type Status = 'PENDING' | 'IN_PROGRESS' | 'APPROVED';

export interface Task {
  /** Names the task for as long as its phase's number and its text stay the same. */
  key: string;
  /** Its phase's number. */
  phase: number;
  text: string;
  done: boolean;
  inProgress: boolean;
  /** Commands that must pass before the task is ticked. */
  checks: string[];
  /** The lines nested under it, checks included, without their common indent. */
  details: string[];
  line: number;
  lastLine: number;
}

export interface Phase {
  number: number;
  title: string;
  status: Status;
  tasks: Task[];
  line: number;
}

export interface Plan {
  /** The file exactly as it is saved. Every edit is a small change to this. */
  source: string;
  phases: Phase[];
  /** Lines that look like tasks but are not read as tasks. */
  warnings: string[];
}

export function allTasks(plan: Plan): Task[] {
  return plan.phases.flatMap((phase) => phase.tasks);
}

export function findTask(plan: Plan, key: string): Task | undefined {
  return allTasks(plan).find((task) => task.key === key);
}

export function openTasks(phase: Phase): Task[] {
  return phase.tasks.filter((task) => !task.done);
}

/** A task that a person adds to an approved phase opens it again. */
export function openPhases(plan: Plan): Phase[] {
  return plan.phases.filter((phase) => phase.status !== 'APPROVED' || openTasks(phase).length > 0);
}

export function phaseName({ number, title }: Phase): string {
  return title ? `Phase ${number}: ${title}` : `Phase ${number}`;
}

/** Throws unless the loop could work through this plan. */
export function assertWorkable(plan: Plan): void {
  if (plan.phases.length === 0) {
    throw new InputError(`${PLAN_FILE} has no phase`, 'Write "## Phase 1: Title", and under it "- [ ] A task".');
  }
  const empty = openPhases(plan).find((phase) => phase.tasks.length === 0);
  if (empty) {
    throw new InputError(
      `${PLAN_FILE}:${empty.line}: phase ${empty.number} has no task`,
      'Add "- [ ] A task", or remove the phase.',
    );
  }
}

/** The plan in the shape of `polaris-plan --json`. */
export function planData(plan: Plan) {
  return {
    phases: plan.phases.map(({ number, title, status, tasks }) => ({
      number,
      title,
      status,
      tasks: tasks.map(({ text, done, inProgress, checks }) => ({ text, done, in_progress: inProgress, checks })),
    })),
  };
}
