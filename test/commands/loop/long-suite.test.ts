import { expect, test } from 'vitest';
import { ends, loopBox, planOf } from '../../support/loop.ts';
import { NODE_PROJECT } from '../../support/node-project.ts';

/** Each whole run is counted. That of the first task lasts until the last task has begun. */
const CHECK = `
if [ ! -e "$POLARIS_REPORTERS/only.json" ]; then
  printf . >> ~/whole
  while [ -e a.js ] && [ ! -e ~/last ]; do sleep 0.05; done
  ! grep -l BROKEN ./*.js || exit 1
fi
node --test`;

const longBox = (broken) =>
  loopBox({
    plan: planOf(['a', 'b', 'c']),
    files: {
      'lib.js': NODE_PROJECT['lib.js'],
      'test/lib.test.js': NODE_PROJECT['test/a.test.js'],
      verify: CHECK,
      '.polaris/config.yaml': 'qa: { checks: { test: sh verify } }\nloop: { long_suite: 0.001 }\n',
    },
    options: { broken },
    worker: ({ name, nth, write, exists, options, DONE }) => {
      // No name is shared, so at its base a task has no test that matters.
      const mark = name === options.broken && nth === 1 ? '// BROKEN\n' : '';
      write(`${name}.js`, `${mark}exports.${name}SawA = () => ${exists('a.js')};\n`);
      write(
        `test/${name}.test.js`,
        `require('node:test')('loads', () => require('node:assert').ok(require('../${name}.js').${name}SawA));\n`,
      );
      if (name === 'c') write(`${process.env.HOME}/last`, '');
      return DONE;
    },
  });

test('with one job, later tasks begin on top of one that waits for the whole suite', async () => {
  const box = longBox();
  await ends(box.loop());
  expect(box.subjects()).toEqual(['Create a', 'Create b', 'Create c', 'Approve phase 1']);
  expect(box.read('b.js')).toContain('true');
  expect(box.read(`${box.home}/whole`).length).toBeLessThanOrEqual(4);
});

test('what only the whole suite finds goes back to its own task, and never reaches the branch', async () => {
  const box = longBox('b');
  await ends(box.loop());
  expect(box.git('log', '--format=%s', '-SBROKEN', '--', 'b.js')).toBe('');
  expect(box.worker.turns().map(({ prompt }) => /# Your task\n\n(.*)/.exec(prompt)[1])).toEqual(
    ['a', 'b', 'c', 'b'].map((name) => `Create ${name}`),
  );
});
