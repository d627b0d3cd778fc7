import { expect, test } from 'vitest';
import { library, NODE_PROJECT } from '../support/node-project.ts';
import { sandbox } from '../support/sandbox.ts';
import { addRealAgent, CHOSEN_AGENTS } from './support/agents.ts';
import { scriptedModel } from './support/model.ts';

/** Each agent's own command for one prompt, with nobody there to approve a command or a hook. */
const ALONE = {
  claude: ['claude-agent-acp', '--cli', '--allowedTools=Bash', '--print'],
  codex: ['codex-acp', 'cli', 'exec', '--trust', '--sandbox=danger-full-access', '--dangerously-bypass-hook-trust'],
  gemini: ['gemini', '--yolo', '--prompt'],
  qwen: ['qwen', '--yolo', '--prompt'],
};

for (const [name, command] of Object.entries(ALONE)) {
  test.runIf(CHOSEN_AGENTS.includes(name))(`${name} is sent back by the hook, and mends its change`, async () => {
    const box = sandbox({ files: NODE_PROJECT });
    const write = (body) => ({ shell: `cat > lib.js <<'END'\n${library({ double: body })}END` });
    const model = await scriptedModel(box, ({ prompt, results }) => {
      const isSentBack = prompt.includes('it is not done');
      return results.length > 0 ? 'Done.' : write(isSentBack ? 'return x + x;' : 'return x;');
    });
    const env = await addRealAgent(box, name, model);
    await box.run(['polaris-init', '--hook', name]);
    const { code, stderr } = await box.run([...command, 'Simplify lib.js'], { env });
    expect(code, stderr).toBe(0);
    expect(model.requests.at(-1).prompt, stderr).toMatch(/a\.test\.js (>|&gt;) doubles/);
    expect(box.read('lib.js')).toContain('x + x');
  });
}
