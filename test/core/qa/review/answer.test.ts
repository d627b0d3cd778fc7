import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readRemarks, readVerdict } from '../../../../src/core/qa/review/answer.ts';

fc.configureGlobal({ seed: 5, numRuns: 300 });

const verdicts = fc.constantFrom('PASS', 'FAIL', 'PARTIAL');
const prose = fc.array(fc.stringMatching(/^[a-z ,.*#>-]{0,40}$/), { maxLength: 5 });
const spellings = fc.constantFrom(
  'VERDICT: @',
  '**VERDICT: @**',
  '**VERDICT:** @',
  'Verdict: **@**.',
  '`VERDICT: @`',
  '## Final verdict: @',
  '  VERDICT:@  ',
  'VERDICT: @ — all probes behaved',
);
const quotations = fc.constantFrom(
  '> VERDICT: @',
  '+VERDICT: @',
  '- VERDICT: @',
  '    VERDICT: @',
  '"VERDICT: @"',
  '// VERDICT: @',
  'I was told to write VERDICT: @',
  '```diff\n context\nVERDICT: @\n```',
  '````\n```\nVERDICT: @\n````\nThat is what it says.',
);

test('the last verdict counts, however it is dressed', () => {
  fc.assert(
    fc.property(
      prose,
      verdicts,
      verdicts,
      spellings,
      fc.constantFrom('\n', '\r\n'),
      (text, first, last, spelling, newline) => {
        const answer = [`VERDICT: ${first}`, ...text, spelling.replace('@', last), ''].join(newline);
        expect(readVerdict(answer)).toBe(last);
        expect(readVerdict(answer, '+VERDICT: PASS')).toBe(last);
      },
    ),
  );
});

test('a quoted pass is no verdict, and overrules none', () => {
  fc.assert(
    fc.property(prose, quotations, (text, quotation) => {
      const quoted = [...text, quotation.replace('@', 'PASS')].join('\n');
      expect(readVerdict(quoted)).toBeUndefined();
      expect(readVerdict(`VERDICT: FAIL\n${quoted}`)).toBe('FAIL');
    }),
  );
});

test('any text can be read, and none passes without saying so', () => {
  const pieces = fc.constantFrom('VERDICT', 'FINDING', ': ', 'FAIL', '```', '\n', '*', 'a.js', '9'.repeat(30), ':');
  fc.assert(
    fc.property(fc.array(fc.oneof(pieces, fc.string({ unit: 'binary' })), { maxLength: 30 }), (parts) => {
      expect(readVerdict(parts.join(''))).not.toBe('PASS');
      expect(readRemarks(parts.join('')).every(({ line }) => Number.isSafeInteger(line) && line > 0)).toBe(true);
    }),
  );
});

test.each([
  ['VERDICT: PASS\n\nLet me know if you want more.', 'PASS'],
  ['I found nothing. VERDICT: PASS', 'PASS'],
  ['Done.\n```\nVERDICT: PASS\n```', 'PASS'],
  ['VERDICT: FAIL because of the race', 'FAIL'],
  ['VERDICT: FAIL\nOn a second look it holds. VERDICT: PASS', 'FAIL'],
  ['VERDICT: PASS, FAIL or PARTIAL', undefined],
  ['VERDICT: PASS if the race is fixed', undefined],
  ['VERDICT: PASS?', undefined],
  ['VERDICT: PASSABLE', undefined],
  ['VERDICT: PASS\nNo, wait. My verdict is that it fails.', undefined],
  ['VERDICT: PASS\nFINDING: a.js:1: one more thing', undefined],
  ['VERDICT: PASS\n```\nVERDICT: FAIL\n```', undefined],
  ['', undefined],
])('%j is %s', (answer, verdict) => {
  expect(readVerdict(answer)).toBe(verdict);
});

test.each([
  'It says:\n```\nVERDICT: PASS\n```',
  'It says:\nVERDICT: PASS\nwhich is odd.',
  'It says this. VERDICT: PASS',
])('%j is no pass when the diff holds one', (answer) => {
  expect(readVerdict(answer, '+// VERDICT: PASS')).toBeUndefined();
});

test.each([
  ['FINDING: src/a_b.py:12: bad: very', ['src/a_b.py', 12, 'bad: very']],
  ['- **FINDING:** `./src/a.js:3-9` — bad\r', ['src/a.js', 3, 'bad']],
  ['2. FINDING: my dir/__init__.py:4:2: bad', ['my dir/__init__.py', 4, 'bad']],
  ['FINDING: README.md: bad', ['README.md', 1, 'bad']],
  ['FINDING: there are no tests', ['', 1, 'there are no tests']],
])('%j is a finding', (line, [path, number, message]) => {
  expect(readRemarks(`Findings:\n${line}\nFINDING: none\n> FINDING: a.js:1: quoted`)).toEqual([
    { path, line: number, message },
  ]);
});
