import { expect, test } from 'vitest';
import { evidenceFrom } from '../../../../src/core/qa/evidence/receipt.ts';
import { parseDiff } from '../../../../src/core/report/diffs.ts';
import { diffView } from '../../../../src/core/report/page/diff.ts';

const changing = (path) =>
  `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -4,2 +4,3 @@\n same\n-old\n+new\n+more`;

test('a surviving mutant is marked on its line, and not on a removed line or in another file with that number', () => {
  const evidence = evidenceFrom({
    unnoticed: [{ path: 'a.js', line: 5, what: '1 made 2', diff: '' }],
    noticed: [{ path: 'a.js', line: 6, what: '3 made 4' }],
  });
  const views = diffView(parseDiff(`${changing('a.js')}\n${changing('b.js')}`), evidence).map(({ source }) => source);
  expect(views[0].match(/<span>\d+<\/span><code>[^<]*<mark>.*?<\/mark>/g)).toEqual([
    '<span>5</span><code>+new <mark>no test notices 1 made 2</mark>',
  ]);
  expect(views[1]).not.toContain('<mark>');
});
