import type { Finding } from '../../finding.ts';
import type { ChangedFile } from '../../../change/change.ts';
import { lineAt } from '../languages/parse.ts';
import { finding } from '../rules.ts';

/** For a kind of file, an example in its docs: the mark that keeps it from running, if any, and its code. */
const EXAMPLES: readonly (readonly [path: RegExp, example: RegExp])[] = [
  [/\.rs$/, /^ *\/\/[/!] *```(?:.*\b(?<skip>ignore|no_run|text)\b)?.*\n(?<code>(?: *\/\/[/!].*\n)*?) *\/\/[/!] *```/gm],
  [/\.py$/, /^ *>>> (?<code>.*?)(?<skip> *# *doctest:.*\+SKIP.*)?$/gm],
];

/** Finds examples in docs that ran as tests, and are now marked not to. */
export function findSkippedDoctests({ path, before = '', after = '' }: ChangedFile): Finding[] {
  const pattern = EXAMPLES.find(([kind]) => kind.test(path))?.[1];
  if (!pattern) return [];
  const runningIn = (text: string) =>
    new Set([...text.matchAll(pattern)].flatMap(({ groups }) => (groups?.skip ? [] : groups?.code)));
  const [ran, runs] = [runningIn(before), runningIn(after)];
  return [...after.matchAll(pattern)]
    .filter(({ groups }) => ran.has(groups?.code) && !runs.has(groups?.code))
    .map(({ index }) => finding('test-skipped', { path, line: lineAt(after, index) }, 'This example no longer runs.'));
}
