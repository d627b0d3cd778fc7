import { enabledAgents } from '../agents/registry.ts';
import type { Policy } from '../config/vocabulary.ts';
import type { Context } from '../context.ts';

/** If any worker is in a sandbox, so is all that runs what a worker wrote. */
export function isSandboxed({ config }: Context, { policy }: { policy?: Policy }): boolean {
  return (policy ? [policy] : enabledAgents(config).map((agent) => agent.policy)).includes('sandbox');
}
