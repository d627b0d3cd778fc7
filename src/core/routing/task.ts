import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve } from 'node:path';
import { installAdvice, noAgent } from '../agents/failures.ts';
import { enabledAgents, findAgent } from '../agents/registry.ts';
import type { Config } from '../config/load.ts';
import type { TaskType } from '../config/vocabulary.ts';
import { UnavailableError } from '../errors.ts';
import { parseRoute } from '../models/route.ts';
import type { Route } from '../models/types.ts';
import type { Context } from '../context.ts';
import { classify } from './classify.ts';
import { claimsOn } from './ownership.ts';
import { mentionedPaths } from './paths.ts';
import { rankAgents, type RankedAgent } from './ranking.ts';
import { type Choice, configuredRoutes, expectKnown, isProvider, type Obstacle, obstacleTo } from './routes.ts';

export interface TaskToRoute {
  prompt: string;
  /** `NAME` or `NAME/MODEL`, from the command line. Nobody else is then chosen. */
  agent?: string | undefined;
  /** Agents that are stuck or down. */
  exclude?: readonly string[] | undefined;
  /** Files and images that come with the prompt. They count as mentioned. */
  attachments?: readonly string[] | undefined;
  /** The task changes files in this checkout, which a model API or an agent on another host can't do. */
  edits?: boolean | undefined;
}

export interface TaskRoute {
  route: Route;
  taskType: TaskType;
  /** The words and paths that decided the type. */
  evidence: string[];
  reason: string;
  /** The score of each agent that could take the task, best first. */
  scores: Record<string, number>;
  /** What those scores are made of. */
  ranking: RankedAgent[];
}

type Decision = Pick<TaskRoute, 'route' | 'reason'>;

/** Who gets a task: the agent that is named, else the owner of its files, else its type's route, else the best score. */
export function routeTask(context: Context, task: TaskToRoute): TaskRoute {
  const { config } = context;
  const { taskType, evidence } = classify(task.prompt, task.attachments);
  const agents = enabledAgents(config).filter(({ name, installed }) => installed && !unfitFor(task, config, name));
  const ranking = rankAgents(context, agents, taskType);
  const scores = Object.fromEntries(ranking.map(({ agent, score }) => [agent, score]));

  const decision = task.agent ? named(config, task, task.agent) : decide(context, task, taskType, ranking);
  return { ...decision, taskType, evidence, scores, ranking };
}

function named(config: Config, task: TaskToRoute, agent: string): Decision {
  const choice = { route: parseRoute(agent), source: 'the command line' };
  const obstacle = obstacleTo(config, choice) ?? unfitFor(task, config, choice.route.name);
  if (obstacle) throw new UnavailableError(`${choice.route.name} ${obstacle.problem}`, obstacle.advice);
  return { route: choice.route, reason: 'named on the command line' };
}

function decide(context: Context, task: TaskToRoute, taskType: TaskType, ranking: RankedAgent[]): Decision {
  const { config } = context;
  const typeRoutes = configuredRoutes(config, taskType).map((choice) => ({
    ...choice,
    reason: `the route for ${taskType}`,
  }));

  // A project's config is shared by people who have different agents, so one that is absent is passed over.
  const passedOver = new Set<string>();
  const explained = ({ route, reason }: Decision) => ({ route, reason: [reason, ...passedOver].join('; ') });
  for (const choice of [...owners(context, task), ...typeRoutes]) {
    const obstacle = obstacleTo(config, choice) ?? unfitFor(task, config, choice.route.name);
    if (!obstacle) return explained(choice);
    passedOver.add(`${choice.route.name} (${choice.reason}) ${obstacle.problem}`);
  }
  return explained(byScore(config, task, taskType, ranking));
}

function owners({ config, root, cwd }: Context, { prompt, attachments = [] }: TaskToRoute): (Choice & Decision)[] {
  const ownership = config.project.settings.ownership ?? {};
  if (Object.keys(ownership).length === 0) return [];
  // People write a path from where they stand; plans write it from the top of the project.
  const fromRoot = (path: string) =>
    isAbsolute(path) || path.startsWith('../') || existsSync(resolve(cwd, path))
      ? relative(root, resolve(cwd, path))
      : path;
  const paths = [...mentionedPaths(prompt), ...attachments];
  return claimsOn(paths.map(fromRoot), ownership).map(({ pattern, path }) => ({
    route: parseRoute(ownership[pattern] ?? ''),
    source: `${config.project.locate(['ownership', pattern])}: ownership of ${pattern}`,
    reason: `ownership of ${pattern} covers ${path}`,
  }));
}

function byScore(config: Config, task: TaskToRoute, taskType: TaskType, [best, next]: RankedAgent[]): Decision {
  const [fallback] = configuredRoutes(config, 'default');
  if (fallback) expectKnown(config, fallback.route.name, fallback.source);
  if (!best) {
    if (!fallback || !isProvider(config, fallback.route.name) || unfitFor(task, config, fallback.route.name))
      throw nobodyLeft(config, task);
    return { route: fallback.route, reason: 'the default route, since no agent is at hand' };
  }
  const isDefault = fallback?.route.name === best.agent;
  const route = isDefault ? fallback.route : { name: best.agent };
  if (!next) return { route, reason: 'the only agent at hand' };
  if (next.score === best.score)
    return { route, reason: `tied for ${taskType}, and ${isDefault ? 'the default route' : 'first in order'}` };
  const exploring = next.expected > best.expected ? `, counting a bonus for being less tried than ${next.agent}` : '';
  return { route, reason: `the best score for ${taskType}${exploring}` };
}

function unfitFor({ exclude = [], edits }: TaskToRoute, config: Config, name: string): Obstacle | undefined {
  if (exclude.includes(name)) return { problem: 'has been ruled out', advice: 'Name another agent, or none.' };
  if (!edits || !(isProvider(config, name) || findAgent(config, name)?.remote)) return undefined;
  return { problem: "can't edit files here", advice: 'Name an agent that runs on this machine.' };
}

function nobodyLeft(config: Config, task: TaskToRoute): UnavailableError {
  const agents = enabledAgents(config);
  if (agents.length === 0) return noAgent();
  const missing = agents.find(({ installed }) => !installed);
  const problems = agents.map(({ name }) => `${name} ${unfitFor(task, config, name)?.problem ?? 'is not installed'}`);
  return new UnavailableError(
    `no agent can take the task: ${problems.join(', ')}`,
    missing ? installAdvice(missing) : noAgent().advice,
  );
}
