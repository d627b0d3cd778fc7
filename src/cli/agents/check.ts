import { ageWarning, checkAgent, type Checkup } from '../../core/agents/check.ts';
import { noAgent } from '../../core/agents/failures.ts';
import { type Agent, describeAgent, enabledAgents, findAgent, presetNamed } from '../../core/agents/registry.ts';
import type { Config } from '../../core/config/load.ts';
import { PRESET_NAMES } from '../../core/config/vocabulary.ts';
import { InputError, UnavailableError } from '../../core/errors.ts';
import { VERSION } from '../../core/installation.ts';
import { launcherNamed } from '../../core/launch/launcher.ts';
import { checkLauncher } from '../../core/launch/remote-host.ts';
import { oneLine } from '../../core/text/printable.ts';
import { suggest } from '../../core/text/suggest.ts';
import type { Context } from '../../core/context.ts';
import { EXIT } from '../exit.ts';
import type { AgentsInvocation } from './manual.ts';

export async function check(context: Context, invocation: AgentsInvocation): Promise<number> {
  const { config } = context;
  const { flags, words, terminal, signal } = invocation;
  const launcher =
    flags.on ??
    words.find((name) => Object.hasOwn(config.user.settings.launchers ?? {}, name) && !findAgent(config, name));
  if (launcher !== undefined) return checkFarSide(context, launcher, invocation);
  const agents = words.length > 0 ? words.map((name) => agentNamed(config, name)) : enabledAgents(config);
  if (agents.length === 0) throw noAgent();
  const results = [];
  for (const agent of agents) {
    const { name } = agent;
    terminal.progress(`starting ${name}…`);
    try {
      const checkup = await checkAgent(agent, signal);
      const { title = null, version = null } = checkup;
      const warning = ageWarning(agent, checkup.version);
      results.push({ name, ok: true, ...checkup, title, version, ...(warning && { warning }) });
      if (!flags.json) terminal.print(describe(name, checkup));
      if (warning) terminal.warn(warning);
    } catch (error) {
      if (!(error instanceof UnavailableError)) throw error;
      results.push({ name, ok: false, error: error.message, advice: error.advice ?? null });
      terminal.error(error.message, error.advice);
    }
  }
  if (flags.json) terminal.json({ agents: results });
  return results.every(({ ok }) => ok) ? EXIT.ok : EXIT.unavailable;
}

async function checkFarSide(
  context: Context,
  name: string,
  { flags, terminal, signal }: AgentsInvocation,
): Promise<number> {
  terminal.progress(`launching through ${name}…`);
  const { host, agents } = await checkLauncher(context, launcherNamed(context.config, name), signal);
  const lines = agents.map((agent) => `  ${agent.name}: ${oneLine(agent.error ?? 'starts', 400)}`);
  const results = agents.map((agent) => ({ ...agent, ok: agent.error === null }));
  const heading = `${oneLine(name)}: Polaris ${VERSION} on ${oneLine(host)}`;
  if (flags.json) terminal.json({ launcher: name, host, agents: results });
  else terminal.print(`${heading}\n${lines.join('\n') || '  no agent is installed there'}`);
  return results.length > 0 && results.every(({ ok }) => ok) ? EXIT.ok : EXIT.unavailable;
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
