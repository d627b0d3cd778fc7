import { PRESETS } from '../../core/agents/presets.ts';
import { type Agent, describeAgent, enabledAgents } from '../../core/agents/registry.ts';
import { PRESET_NAMES, type Stage, STAGES } from '../../core/config/vocabulary.ts';
import { PolarisError } from '../../core/errors.ts';
import { formatRoute } from '../../core/models/route.ts';
import { routeStage } from '../../core/routing/stage.ts';
import { sandboxObstacle } from '../../core/sandbox/available.ts';
import { shellWord } from '../../core/text/printable.ts';
import type { Context } from '../../core/context.ts';
import { expectNoWords } from '../command.ts';
import { EXIT } from '../exit.ts';
import { type Column, table } from '../views/table.ts';
import type { AgentsInvocation } from './manual.ts';

type Listed = Agent & { enabled: boolean };

interface Answerer {
  stage: Stage;
  route: string | null;
  why: string;
}

const AGENT_COLUMNS: Column<Listed>[] = [
  { title: 'agent', cell: ({ name }) => name },
  { title: 'state', cell: stateOf },
  { title: 'policy', cell: ({ enabled, policy }) => (enabled ? policy : '') },
  { title: 'command', cell: commandOf },
];

const STAGE_COLUMNS: Column<Answerer>[] = [
  { title: 'stage', cell: ({ stage }) => stage },
  { title: 'answered by', cell: ({ route }) => route ?? 'nobody' },
  { title: 'why', cell: ({ why }) => why },
];

export async function list(context: Context, { flags, words, terminal }: AgentsInvocation): Promise<number> {
  expectNoWords(words);
  const enabled = enabledAgents(context.config).map((agent) => ({ ...agent, enabled: true }));
  const others = PRESET_NAMES.filter((name) => !enabled.some((agent) => agent.name === name));
  const agents = [
    ...enabled,
    ...others.map((name) => ({ ...describeAgent(context.config, name, {}), enabled: false })),
  ];
  const answerers = STAGES.map((stage) => answererOf(context, stage));

  const obstacle = await sandboxObstacle({ hasNetwork: true });
  if (flags.json) {
    // The settings stay out, since `env` may hold keys.
    terminal.json({
      agents: agents.map((agent) => ({ ...agent, preset: agent.preset ?? null, settings: undefined })),
      stages: Object.fromEntries(answerers.map(({ stage, route }) => [stage, route])),
      sandbox: { available: !obstacle, reason: obstacle?.message ?? null },
    });
  } else {
    terminal.print(
      `${table(AGENT_COLUMNS, agents, terminal.stdout)}\n\n${table(STAGE_COLUMNS, answerers, terminal.stdout)}`,
    );
    terminal.print(
      `\n${obstacle ? `For --policy sandbox, ${obstacle.message}. ${obstacle.advice}` : 'A sandbox can be had here, with --policy sandbox.'}`,
    );
  }
  return EXIT.ok;
}

function stateOf({ enabled, installed }: Listed): string {
  if (enabled) return installed ? 'installed' : 'missing';
  return installed ? 'installed, not enabled' : 'not installed';
}

function commandOf({ installed, preset, settings, command, args }: Listed): string {
  if (!installed && preset && !settings.command) return `(${PRESETS[preset].install})`;
  return [command, ...args].map(shellWord).join(' ');
}

function answererOf(context: Context, stage: Stage): Answerer {
  try {
    const found = routeStage(context, stage);
    if (!found) return { stage, route: null, why: 'no agent is at hand' };
    const first =
      stage === 'review' || stage === 'exam' ? 'the first agent, unless it wrote the code' : 'the first agent';
    return { stage, route: formatRoute(found.route), why: found.routed ? 'routed in the config' : first };
  } catch (error) {
    if (!(error instanceof PolarisError)) throw error;
    return { stage, route: null, why: error.message };
  }
}
