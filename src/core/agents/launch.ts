import { startChild } from '../process/child.ts';
import type { Connection } from './connection.ts';
import { agentEnvironment } from './environment.ts';
import { notInstalled } from './failures.ts';
import type { Agent } from './registry.ts';

/** Starts an agent's process in `folder`. `mustAsk` is whether it must ask before it acts. */
export async function launch(agent: Agent, folder: string, mustAsk: boolean): Promise<Connection> {
  if (!agent.installed) throw notInstalled(agent);
  const { command, args } = agent;
  const child = await startChild({ command, args, cwd: folder, env: agentEnvironment(agent, mustAsk) });
  // Node throws away what a child wrote if nobody is listening when it exits.
  for (const output of [child.stdout, child.stderr]) output.once('readable', () => undefined);
  // The SDK loads while the agent starts.
  const { Connection } = await import('./connection.ts');
  return new Connection(agent, child);
}
