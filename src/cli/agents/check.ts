import { type Checkup, checkAgent } from '../../core/agents/check.ts';
import { noAgent } from '../../core/agents/failures.ts';
import { type Agent, describeAgent, enabledAgents, findAgent, presetNamed } from '../../core/agents/registry.ts';
import type { Config } from '../../core/config/load.ts';
import { PRESET_NAMES } from '../../core/config/vocabulary.ts';
import { InputError, UnavailableError } from '../../core/errors.ts';
import { oneLine } from '../../core/text/printable.ts';
import { suggest } from '../../core/text/suggest.ts';
import type { Workspace } from '../../core/workspace.ts';
import { EXIT } from '../exit.ts';
import type { AgentsInvocation } from './manual.ts';

export async function check(
  { config }: Workspace,
  { flags, words, terminal, signal }: AgentsInvocation,
): Promise<number> {
  const agents = words.length > 0 ? words.map((name) => agentNamed(config, name)) : enabledAgents(config);
  if (agents.length === 0) throw noAgent();
  const results = [];
  for (const agent of agents) {
    const { name } = agent;
    terminal.progress(`starting ${name}…`);
    try {
      const checkup = await checkAgent(agent, signal);
      results.push({ name, ok: true, ...checkup, title: checkup.title ?? null, version: checkup.version ?? null });
      if (!flags.json) terminal.print(describe(name, checkup));
    } catch (error) {
      if (!(error instanceof UnavailableError)) throw error;
      results.push({ name, ok: false, error: error.message, advice: error.advice ?? null });
      terminal.error(error.message, error.advice);
    }
  }
  if (flags.json) terminal.json({ agents: results });
  return results.every(({ ok }) => ok) ? EXIT.ok : EXIT.unavailable;
}

/** A preset can be checked before it is enabled. */
function agentNamed(config: Config, name: string): Agent {
  const agent = findAgent(config, name) ?? (presetNamed(name) && describeAgent(config, name, {}));
  if (agent) return agent;
  const known = new Set([...enabledAgents(config).map((each) => each.name), ...PRESET_NAMES]);
  throw new InputError(`no agent is named "${name}"`, suggest(name, [...known]));
}

function describe(name: string, { title = 'unnamed', version = '', resume, images, tools, models }: Checkup): string {
  const abilities = Object.entries({ resume, images, tools }).map(
    ([ability, has]) => `${ability}: ${has ? 'yes' : 'no'}`,
  );
  const lines = [abilities.join(', '), ...(models.length > 0 ? [`models: ${models.join(', ')}`] : [])];
  return [`${name}: ${title} ${version}`, ...lines].map((line) => oneLine(line, 400)).join('\n  ');
}
