// With --on, a desk's files are a mirror. Agents and checks run at its outpost, and only trees pass between the two.
import type { TaskType } from '../../config/vocabulary.ts';
import { UnavailableError } from '../../errors.ts';
import { diffTrees } from '../../git/changes.ts';
import { moveFiles } from '../../git/door/files.ts';
import { commitTree } from '../../git/trees.ts';
import { launcherNamed } from '../../launch/launcher.ts';
import { checkLauncher, isOfTurn } from '../../launch/outpost.ts';
import { callModel } from '../../models/call.ts';
import type { Answer, ModelRequest, TurnEvent } from '../../models/types.ts';
import { runGate } from '../../qa/gate.ts';
import type { GateReport } from '../../qa/report.ts';
import type { GateEvent, GateRequest } from '../../qa/request.ts';
import { recordCall } from '../../store/history/calls.ts';
import { recordQaRun } from '../../store/history/qa-runs.ts';
import type { Context } from '../../context.ts';
import type { LoopOptions } from '../options.ts';
import type { Run } from '../run/run.ts';
import type { Desk } from './desk.ts';

/** The context of a loop whose agents are on the far side, and need not be installed here. */
export async function withFarAgents(context: Context, { on, signal }: LoopOptions): Promise<Context> {
  if (on === undefined) return context;
  const { config } = context;
  const launcher = launcherNamed(config, on);
  const isListed = Object.keys(config.user.settings.agents ?? {}).length > 0;
  const found = isListed
    ? []
    : (await checkLauncher(context, launcher, signal)).agents.filter(({ error }) => error === null);
  const agents = { ...config.user.settings.agents, ...Object.fromEntries(found.map(({ name }) => [name, {}])) };
  if (Object.keys(agents).length === 0)
    throw new UnavailableError(`no agent is installed where ${on} runs`, `See polaris-agents check --on ${on}`);
  return {
    ...context,
    config: { ...config, areAgentsFar: true, user: { ...config.user, settings: { ...config.user.settings, agents } } },
  };
}

/** One call to a model, which works in a desk's files. */
export async function callModelAt(desk: Desk, base: string, request: ModelRequest): Promise<Answer> {
  const { run, folder, outpost } = desk;
  if (!outpost) return callModel(run.context, { ...request, folder });
  let shown = desk.record.holds;
  const mirror = async (tree: string) => {
    if (request.stage === 'work') await moveFiles(folder, await diffTrees(folder, shown, tree), 'free');
    shown = tree;
  };
  const onEvent = recording(run, request.stage, request.onEvent, request.taskType);
  return outpost.turn({ base, tree: shown }, { ...request, onEvent }, mirror).finally(() => leaveHome(desk));
}

/** The gate, on a desk's files. */
export async function runGateAt(
  desk: Desk,
  base: string,
  request: Omit<GateRequest, 'folder' | 'base'>,
): Promise<GateReport> {
  const { run, folder, outpost } = desk;
  if (!outpost)
    return runGate(run.context, {
      ...request,
      folder,
      base: await commitTree(run.root, base, run.state.checkout.commit),
    });
  const record = recording(run, 'review');
  const onEvent = (event: GateEvent) => {
    if (isOfTurn(event)) record(event);
    request.onEvent?.(event);
  };
  const report = await outpost
    .gate({ base, tree: desk.record.holds }, { ...request, folder, base, onEvent })
    .finally(() => leaveHome(desk));
  recordQaRun(run.context.history(), {
    ...report,
    task: request.task ?? null,
    reviewer: report.review?.agent ?? null,
  });
  return report;
}

/** The home is used now and then, and must not hold a place on the cluster in between. */
async function leaveHome(desk: Desk): Promise<void> {
  if (desk.isHome) await desk.outpost?.close();
}

/** Far calls go into the history here, as any others do. */
function recording(
  { context }: Run,
  stage: ModelRequest['stage'],
  onEvent?: (event: TurnEvent) => void,
  taskType?: TaskType,
) {
  const started = performance.now();
  return (event: TurnEvent) => {
    if (event.type === 'usage')
      recordCall(context.history(), {
        ...event,
        stage,
        taskType,
        status: 'end_turn',
        cached: false,
        latencyMs: performance.now() - started,
      });
    onEvent?.(event);
  };
}
