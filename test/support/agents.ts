import { join } from 'node:path';
import { jsonLines } from './sandbox.ts';

/**
 * Adds a scripted agent to the sandbox's config. `turn` runs in the agent's process, so it can't use the test's
 * variables: they go in `options`. So do `methods`, which replace the usual answers to the protocol's requests.
 * See scripted-agent.js for what each is given. Other keys are the agent's settings.
 */
export function addAgent(box, name, turn, { options = {}, methods = {}, ...settings } = {}) {
  const script = join(box.base, 'agents', `${name}.mjs`);
  const overrides = Object.entries(methods).map(([method, answer]) => `'${method}': ${String(answer)}`);
  box.write({
    [script]: `export default ${turn};
export const options = ${JSON.stringify(options)};
export const overrides = { ${overrides.join(', ')} };
`,
  });
  const log = (kind) => (box.exists(`${script}.${kind}`) ? jsonLines(box.read(`${script}.${kind}`)) : []);
  const command = { command: 'node', args: [join(import.meta.dirname, 'scripted-agent.js'), script] };
  box.configure({ agents: { ...box.settings.agents, [name]: { ...command, ...settings } } });
  return {
    ...command,
    /** The turns that it has been given so far: `{ prompt, cwd, pid }`. */
    turns: () => log('turns'),
    /** All that it has been sent so far: `{ method, params }`. */
    requests: () => log('requests'),
  };
}
