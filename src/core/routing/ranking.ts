import type { Agent } from '../agents/registry.ts';
import type { Config } from '../config/load.ts';
import type { TaskType } from '../config/vocabulary.ts';
import { latestOutcomes } from '../store/history/outcomes.ts';
import type { Context } from '../context.ts';
import { OUTCOMES_REMEMBERED, type Standing, standingOf } from './learning.ts';
import { configuredRoutes, expectKnown } from './routes.ts';
import { STRENGTHS, UNRATED } from './strengths.ts';

export interface RankedAgent extends Standing {
  agent: string;
}

/** The agents, best first for a type of task. Ties go to the `default` route, then to the order given. */
export function rankAgents(context: Context, agents: readonly Agent[], taskType: TaskType): RankedAgent[] {
  const row = strengthsFor(context.config, taskType);
  const history = context.pastHistory();
  const outcomes = history ? latestOutcomes(history, taskType, OUTCOMES_REMEMBERED) : [];
  const [fallback] = configuredRoutes(context.config, 'default');
  const isDefault = ({ agent }: RankedAgent) => Number(agent === fallback?.route.name);
  const now = Date.now();
  return agents
    .map(({ name, preset }) => {
      const strength = row.get(name) ?? row.get(preset ?? name) ?? UNRATED;
      return { agent: name, ...standingOf(name, strength, outcomes, now) };
    })
    .sort((a, b) => b.score - a.score || isDefault(b) - isDefault(a));
}

/** A row of the matrix, with the user's figures over it and the project's over those. */
function strengthsFor(config: Config, taskType: TaskType): Map<string, number> {
  const row = new Map(Object.entries(STRENGTHS[taskType]));
  for (const file of [config.user, config.project]) {
    for (const [name, strength] of Object.entries(file.settings.strengths?.[taskType] ?? {})) {
      expectKnown(config, name, `${file.locate(['strengths', taskType, name])}: strengths.${taskType}`);
      row.set(name, strength);
    }
  }
  return row;
}
