import { addTasks, markPhase, type NewTask } from '../../plan/edit.ts';
import { findPhase, openTasks } from '../../plan/plan.ts';
import type { OwedTest } from '../../qa/evidence/owed.ts';
import { afterSetback } from './progress.ts';
import type { PhaseRecord, TaskRecord } from './record.ts';
import { type RecordStore, withPhase, withPhaseBegun, withRecord } from './records.ts';

/** The one task that mends all that a phase's gate found. */
export interface Mending {
  task: NewTask;
  /** A fingerprint of each finding. One that comes back is a sign of being stuck. */
  signs: string[];
  scope: TaskRecord['mends'];
  owes: OwedTest[];
  fixes?: string[];
}

/** The transitions of a phase. Like a task's, each saves itself. */
export class Phases {
  constructor(private readonly store: RecordStore) {}

  record(label: string): PhaseRecord | undefined {
    return this.store.read().phases.find((record) => record.label === label);
  }

  /** Returns false if a task was added in the meantime, which has not been done, let alone reviewed. */
  approve(label: string): boolean {
    let isApproved = false;
    this.store.edit((records) => {
      const phase = findPhase(records.plan, label);
      if (!phase || openTasks(phase).length > 0) return records;
      isApproved = true;
      const phases = records.phases.filter((record) => record.label !== label);
      return { ...records, phases, plan: markPhase(records.plan, label, 'APPROVED') };
    });
    return isApproved;
  }

  /** `base` is for a phase that has no record, since the user ticked its tasks. */
  reopen(label: string, { task, signs, scope, owes, fixes }: Mending, base?: string): void {
    this.store.edit((before) => {
      const plan = markPhase(addTasks(before.plan, label, [task]), label, 'IN_PROGRESS');
      const key = findPhase(plan, label)?.tasks.at(-1)?.key ?? '';
      const records = base ? withPhaseBegun({ ...before, plan }, { label, base }) : { ...before, plan };
      return withPhase(
        withRecord(records, key, () => ({ mends: scope, owes, fixes })),
        label,
        ({ progress, authors }) => ({ progress: afterSetback(progress, authors.at(-1) ?? '', signs) }),
      );
    });
  }

  /** Has another agent review what this one has had a hand in. */
  credit(agent: string): void {
    this.store.edit((records) => ({
      ...records,
      phases: records.phases.map((phase) => ({ ...phase, authors: [...new Set([...phase.authors, agent])] })),
    }));
  }
}
