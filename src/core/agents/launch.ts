import { dirname } from 'node:path';
import { startChild } from '../process/child.ts';
import type { Connection } from './connection.ts';
import { agentEnvironment } from './environment.ts';
import { notInstalled } from './failures.ts';
import { behindProxy, type Meter, METER_VARIABLE, startsProxy } from './meter.ts';
import type { Agent } from './registry.ts';
import type { Placement } from './placement.ts';

export async function launch(
  agent: Agent,
  place: Placement,
  meter?: Meter,
  variables?: Readonly<Record<string, string>>,
): Promise<Connection> {
  if (!agent.installed) throw notInstalled(agent);
  const { command, args } = meter && !startsProxy(agent) ? behindProxy(agent) : agent;
  const env = {
    ...agentEnvironment(agent, place.policy),
    ...variables,
    ...(meter && { [METER_VARIABLE]: meter.file }),
  };
  const tenant = { folder: place.folder, preset: agent.preset, writes: meter ? [dirname(meter.file)] : [] };
  const enclosure = place.sandbox?.enclosure(tenant, { isAgent: true });
  const child = await startChild({ command, args, cwd: place.folder, env, enclosure });
  // Node throws away what a child wrote if nobody is listening when it exits.
  for (const output of [child.stdout, child.stderr]) output.once('readable', () => undefined);
  // The SDK loads while the agent starts.
  const { Connection } = await import('./connection.ts');
  return new Connection(agent, child);
}
