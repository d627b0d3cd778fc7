import { expect, test } from 'vitest';
import { ends, loopBox, planOf } from '../support/loop.ts';
import { DOUBLE, library, NODE_PROJECT, suite } from '../support/node-project.ts';

test('each view tells a reviewer what to read first, and why', async () => {
  const code = (fee) => library({ ...DOUBLE, fee: `if (x > 100) {\n    return 0;\n  }\n  return x + ${fee};` });
  const turns = [
    { 'lib.js': code(4), 'test/fee.test.js': suite({ fees: 'equal(lib.fee(1), 6)' }) },
    { 'lib.js': code(5), 'docs/requirements.txt': 'sphinx==8\n', 'a.lock': 'locked\n'.repeat(5000) },
  ];
  const box = loopBox({
    plan: `Customers pay a fee.\n- Keep \`total\`, says @alice\n\n${planOf(['Add a fee', 'Add a tax (SKIPPED)'])}`,
    files: NODE_PROJECT,
    options: { turns },
    worker: ({ options, count, write, DONE }) => {
      for (const [path, text] of Object.entries(options.turns[count() - 1] ?? {})) write(path, text);
      return `WHY: Small orders cost more.\n${DONE}`;
    },
  });
  await ends(box.loop());
  const status = async (...flags) => (await ends(box.run(['polaris-status', ...flags]))).stdout;

  const [open, folded] = (await status('--markdown')).split('<details>');
  expect(open).toContain('## What was asked\n\n> Customers pay a fee.\n> - Keep `total`, says @<!-- -->alice');
  expect(open).toMatch(/## What changed\n\n- ◐ \*\*1-1\*\* Add a fee \(\w{7}\): Small orders cost more\./);
  expect(open).toMatch(/## Read first\n\n- \*\*1-1\*\* Add a fee\n {2}- /);
  expect(open).toContain('## Lines that no test ran\n\n- lib.js:6 (1-1)');
  expect(open).toContain('## New dependencies\n\n- sphinx==8, in docs/requirements.txt (1-1)');
  expect(open).toContain('## Not done\n\n- 1-2 Add a tax (skipped)');
  expect(open).not.toContain('tokens');
  expect(folded).toContain('1 of 2 tasks done, 1 skipped');

  const text = await status();
  expect(text).toMatch(/^To read +1-1 Add a fee\n.*lib\.js:6/m);
  expect(text).toContain('New dependencies: sphinx==8');
  expect(text).toContain('◐ reviewed: the checks pass');
  const number = (digits) => Number(digits.replace(/\D/g, ''));
  const stages = /tokens: (.*)/.exec(text)[1].split(', ').map(number);
  expect(stages.reduce((sum, tokens) => sum + tokens)).toBe(number(/(\S+) tokens ·/.exec(text)[1]));

  const page = await status('--html', '-');
  expect(page).toContain('<span>6</span><code>+    return 0; <mark>no test ran this</mark>');
  expect(page).toContain('New dependencies: sphinx==8');
  expect(page).toContain('<p class="goal">Customers pay a fee.');
  expect(page).toMatch(
    /<details class="diff" open><summary><code>lib\.js[^]*<details class="diff"><summary><code>a\.lock/,
  );
  expect(page).toContain(`id="${/href="#(turn-\d+)">work, failed/.exec(page)[1]}"`);
  expect(await status('--html', '-', '--no-transcripts')).toMatch(/fee\.test\.js &#62; fees: .*5 == 6/);
});
