import type { Command } from './command.ts';

type Loader = () => Promise<{ default: Command }>;

/** Every command. Each is loaded only when it is run. */
export const COMMANDS = new Map<string, Loader>([
  ['ask', () => import('../commands/ask.ts')],
  ['agents', () => import('../commands/agents.ts')],
  ['index', () => import('../commands/index.ts')],
  ['search', () => import('../commands/search.ts')],
  ['qa', () => import('../commands/qa.ts')],
  ['task', () => import('../commands/task.ts')],
  ['loop', () => import('../commands/loop.ts')],
  ['plan', () => import('../commands/plan.ts')],
  ['route', () => import('../commands/route.ts')],
  ['usage', () => import('../commands/usage.ts')],
  ['proxy', () => import('../commands/proxy.ts')],
  ['init', () => import('../commands/init.ts')],
  ['mcp', () => import('../commands/mcp.ts')],
  ['status', () => import('../commands/status.ts')],
]);

export function loadAll(): Promise<(readonly [name: string, command: Command])[]> {
  return Promise.all([...COMMANDS].map(async ([name, load]) => [name, (await load()).default] as const));
}
