import { existsSync } from 'node:fs';
import { stringify } from 'yaml';
import * as z from 'zod/mini';
import { TASK_TYPES } from '../../config/vocabulary.ts';
import { parseYaml } from '../../config/yaml.ts';
import { InputError } from '../../errors.ts';
import { loopIsRunning, privateFile } from '../../loop/state/lock.ts';
import { keyFromVersion1, labelFromNumber } from '../../loop/state/version-1.ts';
import { isAskedByWorker } from '../../loop/steer/asker.ts';
import { freshProgress } from '../../loop/task/progress.ts';
import { newRecord, phaseRecordSchema, taskRecordSchema, termsSchema, tree } from '../../loop/task/record.ts';
import type { Records, RecordStore } from '../../loop/task/records.ts';
import { requirePlan, withPlanLock, writePlan } from '../../plan/file.ts';
import type { Plan } from '../../plan/plan.ts';
import { replaceFile } from '../../store/replace-file.ts';
import { readText } from '../../text/files.ts';
import { MB } from '../../text/units.ts';

// The records of work that agents have begun through MCP. They are in a file, since an editor may restart the server.

const VERSION = 2;

const startSchema = z.extend(termsSchema, { tree });
const delegate = z.object({ agent: z.string(), model: z.optional(z.string()), taskType: z.enum(TASK_TYPES) });

const fileSchema = z.discriminatedUnion('version', [
  z.object({ version: z.literal(VERSION), tasks: z.array(taskRecordSchema), phases: z.array(phaseRecordSchema) }),
  z.object({
    version: z.literal(1),
    tasks: z.array(z.extend(startSchema, { key: z.string(), delegate: z.optional(delegate) })),
    phases: z.array(z.extend(startSchema, { number: z.number(), authors: z.array(z.string()) })),
  }),
]);

const recordsFile = (root: string) => privateFile(root, 'coordination.yaml');

export function hasRecords(root: string): boolean {
  return existsSync(recordsFile(root));
}

export function isLoopsPlan(root: string): boolean {
  return isAskedByWorker() || loopIsRunning(root);
}

/** The plan and its records, unless a loop has charge of the plan. That holds for the loop's own workers too. */
export function readRecords(root: string): Records {
  if (isLoopsPlan(root)) {
    throw new InputError(
      'a loop is running in this checkout, and only it may mark the plan',
      'If the loop gave you a task, end your turn as its prompt says. Otherwise wait until it has ended.',
    );
  }
  const plan = requirePlan(root);
  return { plan, ...parseRecords(root, plan) };
}

/** Lends `change` the plan and its records as they are now, and returns the plan as it leaves it. */
export function editRecords(root: string, change: (store: RecordStore) => void): Promise<Plan> {
  return withPlanLock(root, () => {
    let records = readRecords(root);
    change({
      read: () => records,
      edit(edit) {
        const { plan, ...rest } = edit(records);
        replaceFile(
          recordsFile(root),
          stringify({ version: VERSION, ...rest }, { aliasDuplicateObjects: false, lineWidth: 0 }),
        );
        if (plan.source !== records.plan.source) writePlan(root, plan);
        records = { plan, ...rest };
      },
    });
    return records.plan;
  });
}

function parseRecords(root: string, plan: Plan): Omit<Records, 'plan'> {
  const path = recordsFile(root);
  const text = readText(path, 16 * MB);
  if (text === undefined) return { tasks: [], phases: [] };
  const stored = parseYaml(path, text, fileSchema).settings;
  if (stored.version === VERSION) return { tasks: stored.tasks, phases: stored.phases };
  return {
    tasks: stored.tasks.map(({ key, tree, delegate: by, ...terms }) => ({
      ...newRecord(keyFromVersion1(plan, key)),
      state: by
        ? { status: 'claimed', claim: { agent: by.agent, model: by.model, task_type: by.taskType, turn: 0 } }
        : { status: 'working' },
      work: { commit: null, base: tree, tree, conflicts: [] },
      terms,
    })),
    phases: stored.phases.map(({ number, tree: base, authors, ...terms }) => ({
      label: labelFromNumber(plan, number),
      base,
      authors,
      progress: freshProgress(),
      terms,
    })),
  };
}
