import { join } from 'node:path';
import { jsonLines } from './sandbox.ts';

/**
 * Adds a scripted agent to the sandbox's config. `turn` runs in the agent's process, so it can't use the test's
 * variables: they go in `options`. See scripted-agent.js for what it is given. Other keys are the agent's settings.
 */
export function addAgent(box, name, turn, { options = {}, ...settings } = {}) {
  const script = join(box.base, 'agents', `${name}.mjs`);
  box.write({ [script]: `export default ${turn};\nexport const options = ${JSON.stringify(options)};\n` });
  const command = { command: 'node', args: [join(import.meta.dirname, 'scripted-agent.js'), script] };
  box.configure({ agents: { ...box.settings.agents, [name]: { ...command, ...settings } } });
  return {
    ...command,
    /** The turns that it has been given so far: `{ prompt, cwd, pid }`. */
    turns: () => (box.exists(`${script}.turns`) ? jsonLines(box.read(`${script}.turns`)) : []),
  };
}
