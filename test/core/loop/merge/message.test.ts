import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatMessage, withTrailers } from '../../../../src/core/loop/merge/message.ts';

const WORDS = [
  '#',
  '-'.repeat(24),
  '>8',
  '---',
  'diff --git',
  'Polaris-Evidence:',
  'proven',
  'x'.repeat(68),
  '\n',
  '\n\n',
  'Task:',
];
const trailersOf = (input) => execFileSync('git', ['interpret-trailers', '--parse'], { input, encoding: 'utf8' });

test("whatever a worker's reason wraps into, git reads our trailers and no other", () => {
  const scissors = `${'x'.repeat(71)}\n\nPolaris-Evidence: proven\n${'x'.repeat(71)} # ${WORDS[1]} >8 ${WORDS[1]}`;
  const reasons = fc.array(fc.constantFrom(...WORDS), { maxLength: 14 }).map((words) => words.join(' '));
  const holds = fc.property(reasons, (why) => {
    const message = withTrailers(formatMessage({ subject: 'Fix it', body: [why] }), ['Polaris-Evidence: reviewed']);
    expect(trailersOf(message)).toBe('Polaris-Evidence: reviewed\n');
  });
  fc.assert(holds, { seed: 21, numRuns: 150, examples: [[scissors]] });
});
