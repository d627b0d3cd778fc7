import { installAdvice } from '../agents/failures.ts';
import { findAgent, knownNames } from '../agents/registry.ts';
import type { Config } from '../config/load.ts';
import type { Stage, TaskType } from '../config/vocabulary.ts';
import { InputError, UnavailableError } from '../errors.ts';
import { parseRoute } from '../models/route.ts';
import type { Route } from '../models/types.ts';
import { suggest } from '../text/suggest.ts';

/** A route as someone wrote it. */
export interface Choice {
  route: Route;
  /** Where it is written, to start a message with: `config.yaml:3: routes.plan`. */
  source: string;
}

/** The routes that the config has for a key: the project's, then the user's. */
export function configuredRoutes(config: Config, key: Stage | TaskType | 'default'): Choice[] {
  return [config.project, config.user].flatMap((file) => {
    const text = file.settings.routes?.[key];
    return text ? [{ route: parseRoute(text), source: `${file.locate(['routes', key])}: routes.${key}` }] : [];
  });
}

export function isProvider(config: Config, name: string): boolean {
  return Object.hasOwn(config.user.settings.providers ?? {}, name) && !findAgent(config, name);
}

/** A name that is no preset, agent or provider is a mistake in the config, unlike an agent that is only absent. */
export function expectKnown(config: Config, name: string, source: string): void {
  const known = knownNames(config);
  if (known.includes(name)) return;
  throw new InputError(`${source} names "${name}", which is not an agent or a provider`, suggest(name, known));
}

export interface Obstacle {
  /** Worded to follow the name: `is not installed`. */
  problem: string;
  advice: string;
}

/** What keeps a route from answering, if anything does. */
export function obstacleTo(config: Config, { route: { name }, source }: Choice): Obstacle | undefined {
  expectKnown(config, name, source);
  if (isProvider(config, name)) return undefined;
  const agent = findAgent(config, name);
  if (!agent) return { problem: 'is not enabled', advice: `Enable it: polaris-agents add ${name}` };
  return agent.installed ? undefined : { problem: 'is not installed', advice: installAdvice(agent) };
}

export function unavailable({ route, source }: Choice, { problem, advice }: Obstacle): UnavailableError {
  return new UnavailableError(`${source} names ${route.name}, which ${problem}`, advice);
}
