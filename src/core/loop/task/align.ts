import { allTasks, findPhase, findTask, type Task } from '../../plan/plan.ts';
import { detailsFingerprint, freshProgress, withLastChance } from './progress.ts';
import { isUnderWay, type TaskRecord } from './record.ts';
import { type Records, withRecord } from './records.ts';

/** Once the user has edited the plan, its marks are believed. This brings the records into line. */
export function alignWithPlan(records: Records, isEdited: (key: string) => boolean = () => true): Records {
  const phases = records.phases.filter(({ label }) => findPhase(records.plan, label));
  let aligned: Records = {
    ...records,
    phases: phases.map((each) => ({ ...each, progress: withLastChance(each.progress) })),
  };
  for (const record of records.tasks) {
    const task = findTask(records.plan, record.key);
    if (task && isEdited(task.key)) aligned = withRecord(aligned, record.key, () => changesFor(record, task));
  }
  for (const { key } of rewordedSinceBlocked(records))
    aligned = withRecord(aligned, key, () => ({ state: { status: 'open' } }));
  return aligned;
}

/** A user who rewords a blocked task has dealt with it, even if they leave its mark. */
function rewordedSinceBlocked(records: Records): Task[] {
  const gone = orphansOf(records).filter(({ state }) => state.status === 'blocked');
  const isNew = ({ key }: Task) => !records.tasks.some((record) => record.key === key);
  const tookAPlace = ({ phase }: Task) => gone.some(({ key }) => key.startsWith(`${phase}/`));
  return allTasks(records.plan).filter((task) => task.mark === 'blocked' && isNew(task) && tookAPlace(task));
}

function changesFor(record: TaskRecord, task: Task): Partial<TaskRecord> {
  const { state, progress } = record;
  const reopened = { state: { status: 'open' }, progress: freshProgress() } as const;
  if (task.mark === 'done') return {};
  if (task.mark === 'skipped') return state.status === 'skipped' ? {} : { state: { status: 'skipped' } };
  if (state.status === 'blocked') {
    if (task.mark !== 'blocked' || state.fingerprint !== detailsFingerprint(task)) return reopened;
    // The user may have removed the cause, but a question waits for its answer.
    return state.cause === 'question' ? {} : { ...reopened, progress: withLastChance(progress) };
  }
  if (isUnderWay(record)) return { progress: withLastChance(progress) };
  return state.status === 'open' || task.mark === 'blocked' ? {} : reopened;
}

/** The records of tasks that the user has removed, reworded or ticked. Their work is no other task's. */
export function orphansOf({ plan, tasks }: Records): TaskRecord[] {
  return tasks.filter(({ key, state }) => {
    const task = findTask(plan, key);
    return !task || (task.mark === 'done' && state.status !== 'done');
  });
}
