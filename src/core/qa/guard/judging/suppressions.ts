import { oneLine } from '../../../text/printable.ts';
import type { Finding } from '../../finding.ts';
import type { ChangedFile } from '../../../change/change.ts';
import { findAll } from '../code/code.ts';
import { DIALECTS, lineAt, parseSource } from '../languages/parse.ts';
import { testLanguageOf } from '../paths.ts';
import { finding } from '../rules.ts';
import { pairByKey } from './likeness.ts';

/** Warns of each comment or mark that newly silences a linter or type checker. */
export async function findSuppressions({ path, before = '', after = '' }: ChangedFile): Promise<Finding[]> {
  const language = testLanguageOf(path);
  if (!language) return [];
  const pattern = new RegExp(`(?:${DIALECTS[language].suppression.source}).*`, 'g');
  const [olds, news] = [new Set(before.matchAll(pattern)), new Set(after.matchAll(pattern))];
  const lineOf = ({ input, index, 0: rest }: RegExpExecArray) =>
    input.slice(input.lastIndexOf('\n', index) + 1, index) + rest;
  pairByKey(olds, news, lineOf);
  pairByKey(olds, news, (match) => match[0]);
  if (news.size === 0) return [];

  const file = await parseSource(path, after);
  const strings = file ? findAll(file.root, ({ kind, name }) => kind === 'literal' && name.startsWith('"')) : [];
  return [...news]
    .filter(({ index }) => !strings.some(({ offset, name }) => index > offset && index < offset + name.length))
    .map((match) =>
      finding(
        'suppression-added',
        { path, line: lineAt(after, match.index) },
        `\`${oneLine(match[0], 70)}\` silences a check.`,
      ),
    );
}
