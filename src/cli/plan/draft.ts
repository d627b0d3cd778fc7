import { relative } from 'node:path';
import { PLAN_FILE } from '../../core/config/locations.ts';
import { InputError, UnavailableError } from '../../core/errors.ts';
import { loopIsRunning } from '../../core/loop/state/lock.ts';
import { callModel } from '../../core/models/call.ts';
import { parseRoute } from '../../core/models/route.ts';
import { briefPlanner } from '../../core/plan/brief.ts';
import {
  assertPlannable,
  assertReplaceable,
  assumptionsIn,
  draftPlan,
  installPlan,
  withRequest,
} from '../../core/plan/draft.ts';
import type { Plan } from '../../core/plan/plan.ts';
import { resolveGateSettings } from '../../core/qa/settings.ts';
import { routeStage } from '../../core/routing/stage.ts';
import { readInputText } from '../../core/text/input.ts';
import { oneLine } from '../../core/text/printable.ts';
import { MB } from '../../core/text/units.ts';
import type { Context } from '../../core/context.ts';
import type { CommandContext } from '../command.ts';
import { withPipedInput } from '../stdin.ts';
import { showIndexEvents } from '../views/index-events.ts';
import { TurnView } from '../views/turn.ts';
import type { PlanFlags } from './manual.ts';

export async function draft(
  context: Context,
  words: string,
  flags: PlanFlags,
  { terminal, signal }: CommandContext,
): Promise<Plan> {
  const { root } = context;
  const task = await taskOf(words, flags, signal);
  if (loopIsRunning(root)) throw new InputError('a loop is working on the plan', 'End it first: polaris-loop --stop');
  if (!flags.replace) assertReplaceable(root);
  const route = flags.agent ? parseRoute(flags.agent) : routeStage(context, 'plan')?.route;
  if (!route)
    throw new UnavailableError('no agent is at hand to plan', 'Install or enable one: see polaris-agents list.');

  const search = { signal, onEvent: showIndexEvents(terminal) };
  const brief = await briefPlanner(context, task, await resolveGateSettings(context), search);
  const { show: onEvent } = new TurnView(terminal, 'json', false);
  const drafted = await draftPlan(brief, async (prompt) => {
    terminal.progress(`${route.name} is planning…`);
    return (await callModel(context, { route, prompt, stage: 'plan', folder: root, policy: 'read', signal, onEvent }))
      .text;
  });

  const plan = withRequest(drafted, (await context.secrets()).mask(task));
  const copy = await installPlan(root, plan);
  if (copy) terminal.note(`The last plan is kept as ${relative(context.cwd, copy)}.`);
  for (const assumption of assumptionsIn(plan)) terminal.note(oneLine(assumption));
  terminal.note(`Wrote ${PLAN_FILE}. Edit it as you like, then run: polaris-loop --policy auto`);
  return plan;
}

async function taskOf(words: string, { spec, stdin }: PlanFlags, signal: AbortSignal): Promise<string> {
  const written = spec === undefined ? '' : await readInputText(spec, MB, 'Save it as UTF-8.', signal);
  const given = `${words}\n\n${written}`.trim();
  const task = stdin ? await withPipedInput(given, signal) : given;
  if (!task) throw new InputError('there is nothing to plan', 'Give a task, pipe one in, or name a file with --spec.');
  assertPlannable(task);
  return task;
}
