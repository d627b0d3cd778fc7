import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Policy } from '../config/vocabulary.ts';
import type { Bounds } from '../sandbox/bounds.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Agent } from './registry.ts';

/** Where an agent works, and what it may do there. */
export interface Placement {
  /** The folder that its process starts in. */
  folder: string;
  /** The same as the agent knows it, which differs on another host. */
  agentFolder: string;
  policy: Policy;
  /** Whether it gets Polaris's tools and may ask for files. */
  equipped: boolean;
  /** Under policy `sandbox`: that, and what it lets the agent see and change. */
  sandbox?: Sandbox;
  bounds?: Bounds;
  remove(): void;
}

export function projectPlace(agent: Agent, folder: string, policy: Policy = agent.policy): Placement {
  const real = realpathSync.native(folder);
  const agentFolder = agent.settings.remote_folder ?? real;
  return { folder: real, agentFolder, policy, equipped: !agent.remote, remove: () => undefined };
}

/** An empty folder in which everything is refused. */
export function scratchPlace(agent: Agent): Placement {
  const folder = mkdtempSync(join(tmpdir(), 'polaris-bare-'));
  const remove = () => rmSync(folder, { recursive: true, force: true });
  return { ...projectPlace(agent, folder, 'refuse'), equipped: false, remove };
}
