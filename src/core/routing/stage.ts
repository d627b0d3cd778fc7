import { enabledAgents } from '../agents/registry.ts';
import type { Stage } from '../config/vocabulary.ts';
import type { Route } from '../models/types.ts';
import type { Context } from '../context.ts';
import { configuredRoutes, obstacleTo, unavailable } from './routes.ts';

export interface StageRoute {
  route: Route;
  /** The config names this route, as the stage's own or as `default`. */
  routed: boolean;
}

/**
 * Who answers one of Polaris's own calls, or undefined if nobody is at hand. A route to something missing throws.
 * Without a route, an agent that is not in `avoid`, nor of the same vendor, is preferred, so that nobody judges their own work.
 */
export function routeStage(
  { config }: Context,
  stage: Stage,
  { avoid = [] }: { avoid?: readonly string[] | undefined } = {},
): StageRoute | undefined {
  const keys = [stage, ...(stage === 'exam' ? (['review'] as const) : []), 'default'] as const;
  const [choice] = keys.flatMap((key) => configuredRoutes(config, key));
  if (choice) {
    const obstacle = obstacleTo(config, choice);
    if (obstacle) throw unavailable(choice, obstacle);
    return { route: choice.route, routed: true };
  }
  const agents = enabledAgents(config).filter(({ installed, remote }) => installed && !remote);
  const others = agents.filter(({ name }) => !avoid.includes(name));
  const vendors = agents.flatMap(({ name, preset }) => (avoid.includes(name) && preset) || []);
  const agent = others.find(({ preset }) => !preset || !vendors.includes(preset)) ?? others[0] ?? agents[0];
  return agent && { route: { name: agent.name }, routed: false };
}
