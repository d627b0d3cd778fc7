import { expect, test } from 'vitest';
import { boxWith, ends, everCommitted, loopBox, planOf } from '../../support/loop.ts';

const KEY = 'pa-4f9c1d27e8b3a6057c2d';
const DOT_ENV = { '.gitignore': '.env\n', '.worktreeinclude': '.env\n', '.env': `DEBUG=1\nSTRIPE_KEY="${KEY}"\n` };

/** Where the key is: in a file of Polaris's, a prompt, or any object of the user's repository. */
async function leaksIn(box) {
  const files = await box.shell(
    `grep -rla ${KEY} .polaris .git Polaris.md; git cat-file --batch-all-objects --batch | grep -a ${KEY}`,
  );
  const prompts = [...box.worker.turns(), ...box.reviewer.turns()].filter(({ prompt }) => prompt.includes(KEY));
  return files.stdout + prompts.map(({ prompt }) => prompt).join();
}

test.each([
  ['a variable', { verify: 'echo "key: $VOYAGE_API_KEY"; false\n' }, { VOYAGE_API_KEY: KEY }],
  ['a file', { ...DOT_ENV, verify: 'cat .env; false\n' }, {}],
])('a secret from %s that a failing check prints is not committed, stored or shown', async (_, files, env) => {
  const box = loopBox({ plan: planOf(['a']), files });
  await ends(box.run(['polaris-loop', '--max-iterations', '2'], { env }), 4);
  expect(box.read('Polaris.md')).toContain('[secret]');
  expect(await leaksIn(box)).toBe('');
});

test('one that a worker says, even in pieces, is not either', async () => {
  const box = loopBox({
    plan: planOf(['a']),
    files: DOT_ENV,
    worker: ({ create, say, options }) => (
      say(`NOTE: use ${options.slice(0, 9)}`), `${options.slice(9)}\nWHY: It is ${options}.\n\n${create()}`
    ),
    options: KEY,
  });
  await ends(box.loop());
  expect(box.git('log')).toContain('It is [secret].');
  expect(await leaksIn(box)).toBe('');
});

test('a copy of .env is left out of the work, which is then committed', async () => {
  const box = boxWith('cp .env .env.bak', { files: DOT_ENV, reviewsTasks: true });
  expect((await ends(box.loop())).stderr).toContain('secrets into .env.bak');
  expect(everCommitted(box)).not.toContain('.env.bak');
  expect(await leaksIn(box)).toBe('');
});

test('source that gains a secret goes back to its worker, and is on no branch', async () => {
  const box = boxWith('cat .env >> src/start.txt', { files: DOT_ENV });
  await ends(box.loop('--max-iterations', '2'), 4);
  expect(box.worker.turns()[1].prompt).toContain("It put one of the user's secrets into src/start.txt");
  expect(await leaksIn(box)).toBe('');
});

test("a password that the project's files have had all along may be used again", async () => {
  const box = boxWith('cp compose.yaml compose.test.yaml', { files: { ...DOT_ENV, 'compose.yaml': `key: ${KEY}\n` } });
  await ends(box.loop());
  expect(everCommitted(box)).toContain('compose.test.yaml');
});

test('a worker is told to ask where a secret is, and an answer says that it is committed, and holds none', async () => {
  const box = loopBox({ plan: planOf(['a']), files: DOT_ENV, worker: () => 'BLOCKED: Which variable has the token?' });
  await ends(box.loop(), 4);
  expect(box.worker.turns()[0].prompt).toContain('Never ask for a secret');
  await ends(box.run(['polaris-plan', 'answer', '1-1', `It is ${KEY}`]), 2);
  expect((await ends(box.run(['polaris-plan', 'answer', '1-1', 'STRIPE_KEY']))).stdout).toContain('will be committed');
  expect(await leaksIn(box)).toBe('');
});

test('an untracked .env that git does not ignore is named to a reviewer, and not shown', async () => {
  const box = loopBox({ reviewer: ({ exists }) => `${exists('.env') ? 'FINDING: it is here\n' : ''}VERDICT: PASS` });
  box.write({ '.env': `COLOUR=teal\nTOKEN=${KEY}\n`, 'src/a.txt': 'fine\n' });
  expect((await ends(box.run(['polaris-qa']))).stdout).not.toContain('it is here');
  const [{ prompt }] = box.reviewer.turns();
  expect(prompt).toContain('- .env');
  expect(prompt).not.toContain('teal');
});
