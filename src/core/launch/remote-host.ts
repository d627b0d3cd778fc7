import { setTimeout as sleep } from 'node:timers/promises';
import type { TaskType } from '../config/vocabulary.ts';
import type { Context } from '../context.ts';
import { UnavailableError } from '../errors.ts';
import { gitFolder } from '../git/folder.ts';
import { git, type Repository } from '../git/git.ts';
import type { Answer, ModelRequest, TurnEvent } from '../models/types.ts';
import { stageOf } from '../qa/exam/exam.ts';
import type { GateReport } from '../qa/report.ts';
import type { GateEvent } from '../qa/request.ts';
import { recordCall } from '../store/history/calls.ts';
import { recordQaRun } from '../store/history/qa-runs.ts';
import { MINUTE, SECOND } from '../text/units.ts';
import type { Assignment, Files, GateDemands, Host, Output } from './host.ts';
import { type Launcher, launcherNamed, settingsForWorker } from './launcher.ts';
import { Link, LinkLost, type Listeners } from './link.ts';
import type { AgentCheckup, Opening, Request } from './messages.ts';

/** A launcher that fails this often in a row, without a worker's having answered, is broken. One that is pre-empted is not. */
const MAX_LOSSES = { unanswered: 3, inAll: 8 };

export interface RemoteOptions extends Omit<Opening, 'settings' | 'objectFormat'> {
  launcher: Launcher;
  /** Where trees are sent from, and received into. */
  repository: Repository;
  /** It waits for its launch, or has it. */
  onPlace?: (place: 'queued' | 'running') => void;
  warn?: (message: string) => void;
}

/** Another machine. It is launched when it is first needed, and again whenever its launch dies. */
export class RemoteHost implements Host {
  /** Its name, once it has answered. */
  name = '';
  private link: Link | undefined;

  constructor(
    private readonly context: Context,
    private readonly options: RemoteOptions,
  ) {}

  /** A new launch goes on from the last files that were sent. */
  async turn(
    assignment: Assignment,
    request: ModelRequest,
    onOutput?: (output: Output) => Promise<void>,
  ): Promise<Answer> {
    const { signal, onEvent, ...call } = request;
    const secrets = await this.context.secrets();
    const record = this.recording(request.stage, request.taskType);
    let { tree } = assignment;
    const ending = await this.run(
      () => ({
        kind: 'turn',
        assignment: { ...assignment, tree },
        call: { ...call, prompt: secrets.mask(call.prompt) },
      }),
      signal,
      {
        onEvent(event) {
          record(event);
          if (isOfTurn(event)) onEvent?.(event);
        },
        async onOutput(output) {
          tree = output.tree;
          await onOutput?.(output);
        },
      },
    );
    if (ending.type !== 'answer') throw new Error(`a worker answered a turn with ${ending.type}`);
    return secrets.maskAll(ending.answer);
  }

  async gate(files: Files, { signal, onEvent, ...demands }: GateDemands): Promise<GateReport> {
    const { context } = this;
    const secrets = await context.secrets();
    const record = this.recording(demands.examStep ? stageOf(demands.examStep) : 'review');
    const ending = await this.run(() => ({ kind: 'gate', files, demands: secrets.maskAll(demands) }), signal, {
      onEvent(event) {
        record(event);
        onEvent?.(event);
      },
    });
    if (ending.type !== 'report') throw new Error(`a worker answered a gate with ${ending.type}`);
    const report = secrets.maskAll(ending.report);
    if (demands.examStep) return report;
    recordQaRun(context.history(), { ...report, task: demands.task ?? null, reviewer: report.review?.agent ?? null });
    return report;
  }

  /** Has the far side start each agent, without a prompt. */
  async checkup(signal: AbortSignal): Promise<AgentCheckup[]> {
    const ending = await this.run(() => ({ kind: 'checkup' }), signal, {});
    return ending.type === 'checkup' ? ending.agents : [];
  }

  async release(): Promise<void> {
    const { link } = this;
    this.link = undefined;
    await link?.close();
  }

  private async run(request: () => Request, signal: AbortSignal, listeners: Listeners) {
    const { launcher, repository, onPlace, warn } = this.options;
    for (let losses = 1, unanswered = 0; ; losses++) {
      try {
        if (!this.link) {
          onPlace?.('queued');
          unanswered++;
          [this.link, this.name] = await Link.open(launcher, repository, await this.opening(), signal);
          unanswered = 0;
          onPlace?.('running');
        }
        return await this.link.run(request(), signal, listeners);
      } catch (error) {
        if (error instanceof LinkLost || signal.aborted) await this.release();
        if (!(error instanceof LinkLost) || unanswered >= MAX_LOSSES.unanswered || losses >= MAX_LOSSES.inAll)
          throw error;
        warn?.(`${error.message}. It is launched again`);
        await sleep((losses * SECOND) / 2, undefined, { signal });
      }
    }
  }

  private async opening(): Promise<Opening> {
    const { root, config } = this.context;
    const { setup, isSandboxed, timeoutMs } = this.options;
    const objectFormat = gitFolder(root) ? await git(root, ['rev-parse', '--show-object-format']) : 'sha1';
    return { setup, isSandboxed, timeoutMs, objectFormat, settings: settingsForWorker(config) };
  }

  /** Far calls go into the history here, as any others do. */
  private recording(stage: ModelRequest['stage'], taskType?: TaskType): (event: GateEvent) => void {
    const started = performance.now();
    return (event) => {
      if (event.type !== 'usage') return;
      const latencyMs = performance.now() - started;
      recordCall(this.context.history(), { ...event, stage, taskType, status: 'end_turn', cached: false, latencyMs });
    };
  }
}

function isOfTurn(event: GateEvent): event is TurnEvent {
  return !['guard', 'check', 'prove', 'exam', 'review'].includes(event.type);
}

/** Launches one worker, to learn which agents work there. */
export async function checkLauncher(context: Context, launcher: Launcher, signal: AbortSignal) {
  const options = { launcher, repository: context.root, setup: undefined, isSandboxed: false, timeoutMs: MINUTE };
  const host = new RemoteHost(context, options);
  try {
    return { agents: await host.checkup(signal), host: host.name };
  } finally {
    await host.release();
  }
}

/** The context of a loop whose agents are on the far side of the launcher `name`, and need not be installed here. */
export async function withRemoteAgents(context: Context, name: string, signal: AbortSignal): Promise<Context> {
  const { config } = context;
  const { settings } = config.user;
  const launcher = launcherNamed(config, name);
  const isListed = Object.keys(settings.agents ?? {}).length > 0;
  const found = isListed
    ? []
    : (await checkLauncher(context, launcher, signal)).agents.filter(({ error }) => error === null);
  const agents = { ...settings.agents, ...Object.fromEntries(found.map((agent) => [agent.name, {}])) };
  if (Object.keys(agents).length === 0)
    throw new UnavailableError(`no agent is installed where ${name} runs`, `See polaris-agents check --on ${name}`);
  return {
    ...context,
    config: { ...config, areAgentsFar: true, user: { ...config.user, settings: { ...settings, agents } } },
  };
}
