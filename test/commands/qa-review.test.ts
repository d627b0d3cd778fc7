import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { text as readBody } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { addAgent } from '../support/agents.ts';
import { qaConfig, runQa } from '../support/qa.ts';
import { sandbox, until } from '../support/sandbox.ts';

function reviewed(turn, settings = {}, check = 'true') {
  const box = sandbox({
    tools: ['ln'],
    files: {
      ...qaConfig({ checks: { unit: check } }),
      '.gitignore': 'node_modules/\n',
      'cart.js': 'export const total = 1;\n',
    },
  });
  box.write({ 'cart.js': 'export const total = 2;\n' });
  return { box, reviewer: addAgent(box, 'critic', turn, settings) };
}

const says = (text) => reviewed(({ options }) => options.text, { options: { text } });
const temporaries = (box) => readdirSync(box.env.TMPDIR).filter((name) => name.startsWith('polaris-'));
const everything = async (box) =>
  (await box.shell('ls -AR .git *; git status --short; git log --all --oneline; git diff')).stdout;

test('the reviewer gets the task, the diff with new files, and related code, but not the plan', async () => {
  const { box, reviewer } = says('VERDICT: PASS');
  box.write({ 'invoice.js': 'export function invoiceTotal(cart) { return cart.total; }\n' });
  box.commit();
  box.write({
    'new.js': 'invoiceTotal(secretSauce);\n',
    '.gitattributes': 'new.js binary\n',
    'logo.png': Buffer.from([1, 0, 2]),
    'yarn.lock': 'many versions',
    'Polaris.md': '## Phase 1: invoiceTotal secretSauce\n',
  });

  expect(await runQa(box, ['--task', 'Round the total'])).toMatchObject({
    code: 0,
    review: { agent: 'critic', verdict: 'PASS' },
  });
  const [{ prompt }] = reviewer.turns();
  for (const text of [
    'Round the total',
    '+invoiceTotal(secretSauce);',
    'return cart.total',
    'logo.png',
    '- yarn.lock',
    'VERDICT:',
    'FINDING:',
  ]) {
    expect(prompt).toContain(text);
  }
  expect(prompt).not.toMatch(/## Phase|<promise>|many versions|\0/);
});

test('findings fail the gate, with paths from the top of the project', async () => {
  const { box } = reviewed(({ cwd }) => `FINDING: ${cwd}/cart.js:1: wrong for an empty cart\nVERDICT: FAIL`);

  expect(await runQa(box)).toMatchObject({
    code: 1,
    verdict: 'FAIL',
    findings: [{ rule: 'review', severity: 'error', path: 'cart.js', line: 1, message: 'wrong for an empty cart' }],
  });
});

test.each([
  ['PARTIAL', () => 'VERDICT: PARTIAL'],
  ['no verdict', () => 'Looks good to me.'],
  ['an echo of the prompt', ({ prompt }) => prompt],
  ['a verdict in an answer that was cut short', ({ say }) => (say('VERDICT: PASS'), { stopReason: 'max_tokens' })],
])('%s is not a pass', async (_, turn) => {
  const { box } = reviewed(turn);

  expect(await runQa(box)).toMatchObject({ code: 1, verdict: 'PARTIAL' });
});

test('a reviewer that dies is exit 3, and one that hangs is exit 4', async () => {
  expect((await reviewed(() => process.exit(1)).box.run(['polaris-qa'])).code).toBe(3);
  const { box } = reviewed(({ cancelled }) => cancelled.then(() => ({ stopReason: 'cancelled' })));
  expect((await box.run(['polaris-qa', '--only', 'review', '--timeout', '1'])).code).toBe(4);
  expect(temporaries(box)).toEqual([]);
});

test('a review that was asked for or routed needs an agent', async () => {
  const box = sandbox({ files: qaConfig({ checks: { unit: 'true' } }) });
  expect((await box.run(['polaris-qa', '--only', 'checks,review'])).code).toBe(3);

  box.configure({ routes: { review: 'claude' } });
  expect((await box.run(['polaris-qa'])).code).toBe(3);
});

test('nobody reviews a change that has already failed, unless that is all that was asked', async () => {
  const { box, reviewer } = reviewed(() => 'VERDICT: PASS', {}, 'false');

  expect(await runQa(box)).toMatchObject({ verdict: 'FAIL', review: { status: 'skipped' } });
  expect(reviewer.turns()).toEqual([]);
  expect(await runQa(box, ['--only', 'review'])).toMatchObject({ verdict: 'PASS' });
});

test("nothing that the reviewer does reaches the user's tree, dependencies or git folder", async () => {
  const vandal = ({ shell }) =>
    `${shell(`node -p "require('dep')"; git diff HEAD --stat
      echo broken > node_modules/dep/index.js; echo broken > linked; rm cart.js; touch probe.js
      git add -A; git commit -qm Probe; git branch probe; git config user.name Probe; git gc -q --prune=now`)}\nVERDICT: PASS`;
  const { box } = reviewed(vandal, { policy: 'auto' });
  box.write({ 'node_modules/dep/index.js': 'module.exports = "usable"', 'untracked.js': '' });
  await box.shell('ln -s "$PWD/cart.js" linked');
  const before = await everything(box);

  expect((await runQa(box)).review.text).toMatch(/^usable\n cart.js[^]*untracked.js/);
  expect(await everything(box)).toBe(before);
  expect(box.read('node_modules/dep/index.js')).toContain('usable');
  expect(temporaries(box)).toEqual([]);
});

test('a review leaves no temporary folder, and no object in the repository, even after kill -9', async () => {
  const { box, reviewer } = reviewed(({ sleep }) => sleep(600_000));
  const qa = box.start(['polaris-qa']);
  await until(() => reviewer.turns().length > 0);
  expect(temporaries(box)).not.toEqual([]);
  qa.kill('SIGKILL');

  await until(() => temporaries(box).length === 0);
  expect(box.git('count-objects')).toMatch(/^6 objects/);
});

test('an unattended reviewer may read, and --policy auto lets it run probes', async () => {
  const asker = async ({ request }) => {
    const options = ['allow_once', 'reject_once'].map((kind) => ({ kind, name: kind, optionId: kind }));
    const ask = (kind) =>
      request('session/request_permission', { toolCall: { toolCallId: kind, title: kind, kind }, options });
    return `${(await ask('read')).outcome.optionId} ${(await ask('execute')).outcome.optionId}\nVERDICT: PASS`;
  };
  const { box } = reviewed(asker);

  expect((await runQa(box)).review.text).toContain('allow_once reject_once');
  expect((await runQa(box, ['--policy', 'auto'])).review.text).toContain('allow_once allow_once');
});

test('a large diff is reviewed in parts, and a defect in any of them fails it', async () => {
  const { box, reviewer } = reviewed(({ prompt }) =>
    prompt.includes('+line 7000 ') ? 'VERDICT: FAIL' : 'VERDICT: PASS',
  );
  const lines = Array.from({ length: 9000 }, (_, index) => `line ${index} of the data`);
  box.write({ 'data.txt': lines.join('\n') });

  expect(await runQa(box)).toMatchObject({ verdict: 'FAIL', review: { parts: reviewer.turns().length } });
  expect(reviewer.turns().length).toBeGreaterThan(2);
  const shown = new Set(reviewer.turns().flatMap(({ prompt }) => prompt.split('\n')));
  expect(lines.filter((line) => !shown.has(`+${line}`))).toEqual([]);
});

test('a provider reviews the diff alone', async () => {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(await readBody(request));
    const choices = [{ index: 0, delta: { content: 'VERDICT: PASS' }, finish_reason: 'stop' }];
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(`data: ${JSON.stringify({ choices })}\n\ndata: [DONE]\n\n`);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const { box } = says('VERDICT: FAIL');
  box.configure({ providers: { local: { api: 'openai', base_url: `http://127.0.0.1:${server.address().port}` } } });

  expect(await runQa(box, ['--agent', 'local/small'])).toMatchObject({ code: 0, review: { agent: 'local' } });
  expect(requests).toEqual([expect.stringMatching(/can't open files.*\+export const total = 2/)]);
});

test("without a task the reviewer gets the commits' subjects, and the guard's warnings in any case", async () => {
  const { box, reviewer } = says('VERDICT: PASS');
  box.git('checkout', '--quiet', '-b', 'feature');
  box.write({ 'cart.js': '// eslint-disable-next-line\nexport const total = 2;\n' });
  box.commit('Double the total');
  await runQa(box, ['--only', 'review']);

  expect(reviewer.turns()[0].prompt).toMatch(/- Double the total\n[^]*# Warnings[^]*- cart.js:1: /);
});

test('a repository with no commits is reviewed whole', async () => {
  const box = sandbox({ git: false, files: { ...qaConfig({ checks: { unit: 'true' } }), 'first.js': 'begin();\n' } });
  box.git('init', '--quiet');
  const reviewer = addAgent(box, 'critic', ({ read }) => `${read('first.js')}VERDICT: PASS`);

  expect(await runQa(box)).toMatchObject({ code: 0, stages: ['checks', 'guard', 'review'] });
  expect(reviewer.turns()[0].prompt).toContain('+begin();');
});
