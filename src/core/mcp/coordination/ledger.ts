import { stringify } from 'yaml';
import * as z from 'zod/mini';
import { TASK_TYPES } from '../../config/vocabulary.ts';
import { parseYaml } from '../../config/yaml.ts';
import { InputError } from '../../errors.ts';
import { loopIsRunning, privateFile } from '../../loop/state/lock.ts';
import { requirePlan, withPlanLock, writePlan } from '../../plan/file.ts';
import type { Plan } from '../../plan/plan.ts';
import { gateSettingsSchema } from '../../qa/settings.ts';
import { replaceFile } from '../../store/replace-file.ts';
import { readText } from '../../text/files.ts';
import { MB } from '../../text/units.ts';

const VERSION = 1;

/** How things stood when a task or a phase was begun. Its work is judged against this, whatever is edited later. */
const outset = {
  /** A git tree of the files, without the plan. */
  tree: z.string().check(z.regex(/^[0-9a-f]{40,64}$/)),
  settings: gateSettingsSchema,
  /** The `check:` commands of its tasks. */
  checks: z.array(z.string()),
};

const ledgerSchema = z.object({
  version: z.literal(VERSION),
  tasks: z.array(
    z.object({
      key: z.string(),
      ...outset,
      /** The agent whose delegated work the gate has yet to judge. */
      delegate: z.optional(
        z.object({ agent: z.string(), model: z.optional(z.string()), taskType: z.enum(TASK_TYPES) }),
      ),
    }),
  ),
  phases: z.array(z.object({ number: z.number(), ...outset, authors: z.array(z.string()) })),
});

/** The work that agents have begun through MCP. It is a file, since an editor may restart the server at any time. */
export type Ledger = z.output<typeof ledgerSchema>;

const ledgerFile = (root: string) => privateFile(root, 'coordination.yaml');

export function readLedger(root: string): Ledger {
  const path = ledgerFile(root);
  const text = readText(path, 16 * MB);
  return text === undefined
    ? { version: VERSION, tasks: [], phases: [] }
    : parseYaml(path, text, ledgerSchema).settings;
}

/** Lets `change` edit the ledger in place, and saves it. */
export function editLedger<T>(root: string, change: (ledger: Ledger) => T): Promise<T> {
  return withPlanLock(root, () => amend(root, change));
}

/** The same, with the plan as it is now. `change` returns the plan to be saved, and so does this. */
export function editPlanAndLedger(root: string, change: (plan: Plan, ledger: Ledger) => Plan): Promise<Plan> {
  return withPlanLock(root, () => {
    const before = planToWorkOn(root);
    const plan = amend(root, (ledger) => change(before, ledger));
    if (plan.source !== before.source) writePlan(root, plan);
    return plan;
  });
}

/** The plan, unless a loop has charge of it. That holds for the loop's own workers too. */
export function planToWorkOn(root: string): Plan {
  if (!loopIsRunning(root)) return requirePlan(root);
  throw new InputError(
    'a loop is running in this checkout, and only it may mark the plan',
    'If the loop gave you a task, end your turn as its prompt says. Otherwise wait until it has ended.',
  );
}

function amend<T>(root: string, change: (ledger: Ledger) => T): T {
  const ledger = readLedger(root);
  const result = change(ledger);
  replaceFile(ledgerFile(root), stringify(ledger, { aliasDuplicateObjects: false, lineWidth: 0 }));
  return result;
}
