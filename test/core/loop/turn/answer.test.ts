import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readAnswer } from '../../../../src/core/loop/turn/answer.ts';

const TAG = '<promise>TASK_COMPLETE</promise>';
const promised = (text) => readAnswer(text.replaceAll('TAG', TAG), 'TASK_COMPLETE').promised;

test.each([
  'TAG',
  'Done.\r\n\r\nTAG\r\n',
  'Added the flag. TAG',
  'done TAG',
  'All tests pass:\n**TAG**',
  "The old code did not handle BOMs, and now won't fail when it sees one.\n\n`TAG`",
  'I print the total when the list is empty\nTAG',
  'TAG\nNOTE: the port is in config\nCOMMIT: Add it',
  'I will print TAG when done.\n\nNow it is.\nTAG',
  'Done.\n\nTAG\n\nLet me know if you need anything else!',
  'TAG\n\n## Summary\n- Added the flag',
])('%j is a promise', (text) => {
  expect(promised(text)).toBe(true);
});

test.each([
  '',
  'TASK_COMPLETE',
  '<promise>OTHER</promise>',
  'I will print TAG when done.',
  'When I am done I will print TAG',
  "I can't say TAG.",
  'Once the tests pass, I will end with:\nTAG',
  'The instruction says "TAG',
  '> TAG',
  '```\nTAG\n```',
  'TAG\nActually, two tests still fail.',
  'Not done yet. TAG',
  "I couldn't finish the migration.\nTAG",
  'This task is not complete.\n\nTAG',
  'I am to print\nTAG\nSo I go on.',
  'TAG\nI will write the tests next.',
  'The format is\n```\nTAG\n```\nStarting now.',
])('%j is not', (text) => {
  expect(promised(text)).toBe(false);
});

test('labelled lines are read as agents write them', () => {
  expect(
    readAnswer(`**NOTE:** one\n- NOTE: two\nCOMMIT: Fix it\r\nNO_CHANGE: it is there\n${TAG}`, 'TASK_COMPLETE'),
  ).toMatchObject({
    promised: true,
    notes: ['one', 'two'],
    subject: 'Fix it',
    noChange: 'it is there',
  });
});

test.each([
  ['BLOCKED: Which CDN?', 'Which CDN?'],
  ['Some work is done.\r\n\r\n**BLOCKED:** Which CDN?\r\n1. A\r\n2. B\r\nNOTE: x', 'Which CDN?\n1. A\n2. B'],
  ['## BLOCKED:\n\nWhich CDN?', 'Which CDN?'],
  [`BLOCKED: none\nAll is well.\n${TAG}`, undefined],
  ['I am not BLOCKED: it works', undefined],
  ['I added:\n```python\nBLOCKED: str = "blocked"\n```', undefined],
])('the question in %j is %j', (text, question) => {
  expect(readAnswer(text, 'TASK_COMPLETE').question).toBe(question);
});

test('whatever comes before it, a promise in the middle of a sentence is none', () => {
  const before = fc
    .array(fc.oneof(fc.string(), fc.constantFrom('TAG', '\n', '```', '. ')))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(before, fc.stringMatching(/^[ \n][a-z]{1,9}$/), (text, words) => {
      expect(promised(`${text}TAG${words}`)).toBe(false);
    }),
    { seed: 1, numRuns: 500 },
  );
});
