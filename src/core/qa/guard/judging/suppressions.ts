import { groupBy } from '../../../text/group.ts';
import { oneLine } from '../../../text/printable.ts';
import type { Finding } from '../../finding.ts';
import type { ChangedFile } from '../../../change/change.ts';
import { findAll } from '../code/code.ts';
import { DIALECTS, lineAt, parseSource } from '../languages/parse.ts';
import { testLanguageOf } from '../paths.ts';
import { finding } from '../rules.ts';
import { pairByKey } from './similarity.ts';

interface Suppression {
  path: string;
  text: string;
  offset: number;
  /** Its kind, such as `type: ignore`. */
  marker: string;
  /** From the marker to the end of its line. */
  words: string;
  line: string;
}

/** Warns of each comment or mark that newly silences a linter or type checker. One that moved is not new. */
export async function findSuppressions(files: readonly ChangedFile[]): Promise<Finding[]> {
  const on = (side: 'before' | 'after') =>
    new Set(files.flatMap((file) => suppressionsIn(file.path, file[side] ?? '')));
  const [olds, news] = [on('before'), on('after')];
  pairByKey(olds, news, ({ path, line }) => `${path}\0${line}`);
  pairByKey(olds, news, ({ line }) => line.trim());
  pairByKey(olds, news, ({ path, words }) => `${path}\0${words}`);
  // On another line it may have another error to silence, but it must not come to silence all of them.
  pairByKey(olds, news, ({ path, marker, words }) => (words.trim() === marker ? undefined : `${path}\0${marker}`));

  const findings: Finding[] = [];
  for (const [path, added] of groupBy([...news], (each) => each.path)) {
    const file = await parseSource(path, added[0]?.text ?? '');
    const strings = file ? findAll(file.root, ({ kind, name }) => kind === 'literal' && name.startsWith('"')) : [];
    for (const { text, offset: at, words } of added)
      if (!strings.some(({ offset, name }) => at > offset && at < offset + name.length))
        findings.push(
          finding('suppression-added', { path, line: lineAt(text, at) }, `\`${oneLine(words, 70)}\` silences a check.`),
        );
  }
  return findings;
}

function suppressionsIn(path: string, text: string): Suppression[] {
  const language = testLanguageOf(path);
  if (!language) return [];
  return [...text.matchAll(new RegExp(`(${DIALECTS[language].suppression.source}).*`, 'g'))].map(
    ({ index: offset, 0: words, 1: marker = '' }) => {
      const line = text.slice(text.lastIndexOf('\n', offset) + 1, offset) + words;
      return { path, text, offset, marker, words, line };
    },
  );
}
