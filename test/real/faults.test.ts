import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DONE, planOf } from '../support/loop.ts';
import { qaConfig } from '../support/qa.ts';
import { jsonLines, sandbox } from '../support/sandbox.ts';
import { addRealAgent, CHOSEN_AGENTS } from './support/agents.ts';
import { scriptedModel } from './support/model.ts';

const inAnHour = () => Math.round(Date.now() / 1000) + 3600;

/** What the endpoint does, and what Polaris is to make of it. */
const FAULTS = {
  rate_limit: 'rate_limit',
  usage_limit: 'rate_limit',
  server_error: 'outage',
  overload: 'outage',
  bad_key: 'signed_out',
  full_context: 'context_full',
  cut: 'outage',
};

/** Where an agent does not pass on enough to tell. docs/agents.md has this table. */
const silent = (...faults) => Object.fromEntries(faults.map((fault) => [fault, 'limit']));
const EXCEPTIONS = {
  qwen: silent('rate_limit', 'usage_limit', 'server_error', 'overload'),
  opencode: silent('rate_limit', 'usage_limit', 'server_error', 'overload', 'full_context', 'cut'),
  kimi: { rate_limit: 'outage', usage_limit: 'outage', cut: null },
};

describe.each(CHOSEN_AGENTS)('%s', (name) => {
  test.concurrent.for(Object.keys(FAULTS).filter((fault) => EXCEPTIONS[name]?.[fault] !== null))(
    '%s is told for what it is, and is no answer',
    async (fault, { expect, onTestFinished }) => {
      const box = sandbox({ onTestFinished });
      const model = await scriptedModel(box, () =>
        fault === 'cut' ? { cut: 'The answer is' } : { fault, resetsAt: inAnHour() },
      );
      await addRealAgent(box, name, model);
      const { stdout } = await box.run([
        'polaris-ask',
        name,
        '--json',
        '--timeout',
        EXCEPTIONS[name]?.[fault] === 'limit' ? '30' : '200',
        'What is two and two?',
      ]);
      expect(JSON.parse(stdout), stdout).toMatchObject({
        text: '',
        error: { fault: EXCEPTIONS[name]?.[fault] ?? FAULTS[fault] },
      });
    },
  );
});

describe.each(
  [
    ['claude', 'usage_limit'],
    ['codex', 'overload'],
  ].filter(([name]) => CHOSEN_AGENTS.includes(name)),
)('a loop through %s', (name, fault) => {
  test(`waits out ${fault} in the middle of its plan, and loses no iteration`, async () => {
    const box = sandbox({ files: { ...qaConfig({ checks: { test: 'true' } }), 'Polaris.md': planOf(['a', 'b']) } });
    let until;
    const model = await scriptedModel(box, ({ prompt, results }) => {
      const file = /# Your task\n\nCreate (\w)/.exec(prompt)?.[1];
      if (!file) return 'VERDICT: PASS';
      if (file === 'b' && Date.now() < (until ??= Date.now() + 8000))
        return { fault, resetsAt: Math.ceil(until / 1000) };
      return results.length > 0 ? DONE : { shell: `echo made > ${file}` };
    });
    await addRealAgent(box, name, model);
    const { stdout } = await box.run(['polaris-loop', '--policy', 'auto', '--events', '--max-iterations', '2']);
    expect(jsonLines(stdout)).toContainEqual(expect.objectContaining({ type: 'waiting' }));
    expect(jsonLines(stdout).at(-1)).toMatchObject({ finished: true, iterations: 2 });
  });
});

test.each(CHOSEN_AGENTS)('%s finishes a loop inside the sandbox', async (name) => {
  const box = sandbox({
    files: { ...qaConfig({ checks: { test: 'true' } }), 'Polaris.md': planOf(['Create a\n  - check: `test -f a`']) },
    tools: ['bwrap'],
  });
  const model = await scriptedModel(box, ({ prompt, results }) => {
    if (!prompt.includes('# Your task')) return 'VERDICT: PASS';
    return results.length > 0 ? DONE : { shell: 'echo made > a; echo out > ~/outside; true' };
  });
  await addRealAgent(box, name, model);
  const { code, stderr } = await box.run(['polaris-loop', '--policy', 'sandbox']);
  expect(code, stderr).toBe(0);
  expect([box.git('show', 'HEAD:a'), box.exists(join(box.home, 'outside')), box.git('status', '--porcelain')]).toEqual([
    'made',
    false,
    '',
  ]);
});
