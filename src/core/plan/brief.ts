import type { IndexRun } from '../indexing/events.ts';
import type { GateSettings } from '../qa/settings.ts';
import { codeContext } from '../search/context.ts';
import type { Context } from '../context.ts';
import type { PlanBrief } from './prompt.ts';

const CODE_TOKENS = 4000;

/** Gathers what a planner is told. */
export async function briefPlanner(
  context: Context,
  task: string,
  { checks }: GateSettings,
  search: IndexRun,
): Promise<PlanBrief> {
  return {
    task,
    checks: checks.map(({ command }) => command),
    code: await codeContext(context, task, { ...search, maxTokens: CODE_TOKENS }),
  };
}
