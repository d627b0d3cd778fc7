import { relative } from 'node:path';
import { PLAN_FILE } from '../../core/config/locations.ts';
import { InputError, UnavailableError } from '../../core/errors.ts';
import { branchTip } from '../../core/git/repository.ts';
import { readableState } from '../../core/loop/state/file.ts';
import { loopIsRunning } from '../../core/loop/state/lock.ts';
import { loopsPlan } from '../../core/loop/state/own-branch.ts';
import { callModel } from '../../core/models/call.ts';
import { parseRoute } from '../../core/models/route.ts';
import { withUsersTree } from '../../core/patch/users-tree.ts';
import type { Addition } from '../../core/plan/add.ts';
import { briefPlanner } from '../../core/plan/brief.ts';
import {
  assertPlannable,
  assertReplaceable,
  assumptionsIn,
  draftPlan,
  installPlan,
  withRequest,
} from '../../core/plan/draft.ts';
import { draftFollowUp } from '../../core/plan/follow-up.ts';
import type { Plan } from '../../core/plan/plan.ts';
import { resolveGateSettings } from '../../core/qa/settings.ts';
import { routeStage } from '../../core/routing/stage.ts';
import { readInputText } from '../../core/text/input.ts';
import { oneLine } from '../../core/text/printable.ts';
import { MB } from '../../core/text/units.ts';
import type { Context } from '../../core/context.ts';
import type { CommandContext } from '../command.ts';
import { readFileOrStdin, withPipedInput } from '../stdin.ts';
import { showIndexEvents } from '../views/index-events.ts';
import { TurnView } from '../views/turn.ts';
import type { PlanFlags } from './manual.ts';

export async function draft(context: Context, words: string, flags: PlanFlags, session: CommandContext): Promise<Plan> {
  const { terminal, signal } = session;
  const { root } = context;
  const { task, isStrangers } = await taskOf(words, flags, signal);
  if (loopIsRunning(root)) throw new InputError('a loop is working on the plan', 'End it first: polaris-loop --stop');
  if (!flags.replace) assertReplaceable(root);
  const ask = plannerFor(context, flags, session);
  const search = { signal, onEvent: showIndexEvents(terminal) };
  const brief = await briefPlanner(context, task, await resolveGateSettings(context), search);
  const drafted = await draftPlan({ ...brief, isStrangers }, (prompt) => ask(prompt, root));
  const plan = withRequest(drafted, (await context.secrets()).mask(task));
  const copy = await installPlan(root, plan);
  if (copy) terminal.note(`The last plan is kept as ${relative(context.cwd, copy)}.`);
  if (isStrangers) terminal.note("Piped text may be a stranger's, so the plan has no check: lines. --spec keeps them.");
  for (const assumption of assumptionsIn(plan)) terminal.note(oneLine(assumption));
  terminal.note(
    `Wrote ${PLAN_FILE}. Edit it as you like, commit it, and run: polaris-loop --policy sandbox --worktree`,
  );
  return plan;
}

/** The tasks that some feedback calls for. The planner reads the work that it is about, which may be on the loop's branch. */
export async function followUp(
  context: Context,
  file: string,
  flags: PlanFlags,
  session: CommandContext,
): Promise<Addition[]> {
  const { root } = context;
  const { signal } = session;
  const secrets = await context.secrets();
  const feedback = secrets.mask(new TextDecoder().decode(await readFileOrStdin(file, 64 * MB, signal)));
  if (!feedback.trim()) throw new InputError('the feedback is empty', 'Check the command that wrote it.');
  const ask = plannerFor(context, flags, session);
  const state = readableState(root);
  const isApart = state?.own_branch && (await loopsPlan(root, state));
  const tip = isApart && (await branchTip(root, state.checkout.branch ?? ''));
  return withUsersTree(context, { installs: false, signal }, ({ tree, head, pool }) =>
    pool.with('agent', async (workspace) => {
      await workspace.checkOut(tip || tree, { head: tip ? { ...state.checkout, commit: tip } : head });
      const answer = async (prompt: string) => secrets.mask(await ask(prompt, workspace.folder));
      return draftFollowUp(feedback, answer);
    }),
  );
}

function plannerFor(context: Context, { agent }: PlanFlags, { terminal, signal }: CommandContext) {
  const route = agent ? parseRoute(agent) : routeStage(context, 'plan')?.route;
  if (!route)
    throw new UnavailableError('no agent is at hand to plan', 'Install or enable one: see polaris-agents list.');
  const { show: onEvent } = new TurnView(terminal, 'json', false);
  return async (prompt: string, folder: string) => {
    terminal.progress(`${route.name} is planning…`);
    return (await callModel(context, { route, prompt, stage: 'plan', folder, policy: 'read', signal, onEvent })).text;
  };
}

async function taskOf(words: string, { spec, stdin }: PlanFlags, signal: AbortSignal) {
  const written = spec === undefined ? '' : await readInputText(spec, MB, 'Save it as UTF-8.', signal);
  const given = `${words}\n\n${written}`.trim();
  const task = stdin ? await withPipedInput(given, signal) : given;
  if (!task) throw new InputError('there is nothing to plan', 'Give a task, pipe one in, or name a file with --spec.');
  assertPlannable(task);
  return { task, isStrangers: task !== given };
}
