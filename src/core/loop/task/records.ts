import { setMarks } from '../../plan/edit.ts';
import { findTask, type Plan, type TaskMark } from '../../plan/plan.ts';
import { freshProgress } from './progress.ts';
import { newRecord, type PhaseRecord, type TaskRecord, type TaskState } from './record.ts';

/** A plan, and the records of its tasks and phases. */
export interface Records {
  plan: Plan;
  tasks: readonly TaskRecord[];
  phases: readonly PhaseRecord[];
}

/** Where records are kept. `edit` returns once the change is saved. */
export interface RecordStore {
  read(): Records;
  edit(change: (records: Records) => Records): void;
}

const MARKS: Record<TaskState['status'], TaskMark> = {
  open: 'open',
  working: 'in_progress',
  claimed: 'in_progress',
  blocked: 'blocked',
  done: 'done',
  skipped: 'skipped',
};

export function recordIn({ tasks }: Pick<Records, 'tasks'>, key: string): TaskRecord {
  return tasks.find((record) => record.key === key) ?? newRecord(key);
}

/** Changes a task's record. If that gives it a new state, its mark in the plan follows. */
export function withRecord(
  records: Records,
  key: string,
  change: (record: TaskRecord) => Partial<TaskRecord>,
): Records {
  const before = recordIn(records, key);
  const changes = change(before);
  const after = { ...before, ...changes };
  const tasks = records.tasks.includes(before)
    ? records.tasks.map((each) => (each === before ? after : each))
    : [...records.tasks, after];
  return {
    ...records,
    tasks,
    plan: changes.state ? withMark(records.plan, key, MARKS[changes.state.status]) : records.plan,
  };
}

/** Work on a task also marks its phase as begun. */
export function withMark(plan: Plan, key: string, mark: TaskMark): Plan {
  const label = mark === 'skipped' || mark === 'open' ? undefined : findTask(plan, key)?.phase;
  return setMarks(plan, {
    task: (task) => (task.key === key ? mark : undefined),
    phase: (phase) => (phase.label === label ? 'IN_PROGRESS' : undefined),
  });
}

/** Changes a phase's record, if it has one. */
export function withPhase(
  records: Records,
  label: string,
  change: (record: PhaseRecord) => Partial<PhaseRecord>,
): Records {
  return {
    ...records,
    phases: records.phases.map((each) => (each.label === label ? { ...each, ...change(each) } : each)),
  };
}

/** Gives a phase a record, unless it has one. */
export function withPhaseBegun(records: Records, outset: Pick<PhaseRecord, 'label' | 'base' | 'terms'>): Records {
  if (records.phases.some(({ label }) => label === outset.label)) return records;
  return { ...records, phases: [...records.phases, { ...outset, authors: [], progress: freshProgress() }] };
}
