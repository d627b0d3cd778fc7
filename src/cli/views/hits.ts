import { join, relative } from 'node:path';
import type { ChalkInstance } from 'chalk';
import { termsOf } from '../../core/indexing/terms.ts';
import { type Hit, lineOf } from '../../core/search/hit.ts';
import type { Query } from '../../core/search/query/query.ts';
import type { StoredChunk } from '../../core/store/index/chunks.ts';
import { oneLine, printable } from '../../core/text/printable.ts';
import { fitted } from '../../core/text/width.ts';
import type { Context } from '../../core/context.ts';
import type { Output } from '../terminal.ts';

const MAX_PIPED_TEXT = 200;

export interface HitsView {
  context: Context;
  query: Query;
  /** All of a hit's lines are shown, as in a list of calls, and not only the best. */
  isEveryLine: boolean;
  explain: boolean;
}

export function pathFromHere({ root, cwd }: Context, path: string): string {
  return relative(cwd, join(root, path));
}

/** A path that is safe to print, and stays on one line. */
export function shownPath(context: Context, path: string): string {
  return printable(pathFromHere(context, path)).replaceAll('\n', '\\n');
}

export function hitAsJson(hit: Hit, { context, explain }: HitsView): object {
  const fields = ({ path, startLine, endLine, name, kind, language, content, stableId, hash }: StoredChunk) => ({
    path: pathFromHere(context, path),
    start_line: startLine,
    end_line: endLine,
    name,
    kind,
    language,
    id: stableId,
    hash,
    content,
  });
  return {
    ...fields(hit),
    line: hit.lines[0],
    lines: hit.lines,
    score: rounded(hit.score),
    explain: explain ? hit.reasons?.map((reason) => ({ ...reason, points: rounded(reason.points) })) : undefined,
    related: hit.related?.map((each) => ({ relation: each.relation, ...fields(each) })),
  };
}

/** `path:line: text`, which editors and fzf read. Related chunks follow in the same form. */
export function hitAsLines(hit: Hit, view: HitsView): string[] {
  const at = (chunk: StoredChunk, line: number, label: string | null) => {
    const text = oneLine(`${label ? `${label}: ` : ''}${lineOf(chunk, line)}`, MAX_PIPED_TEXT);
    return `${shownPath(view.context, chunk.path)}:${line}: ${text}`;
  };
  const showsName = (line: number) => line === hit.headLine && lineOf(hit, line).includes(hit.name ?? '');
  const explained = view.explain && hit.reasons ? ` [${explanation(hit)}]` : '';
  const lines = view.isEveryLine ? hit.lines : hit.lines.slice(0, 1);
  return [
    ...lines.map((line) => at(hit, line, showsName(line) ? null : hit.name) + explained),
    ...(hit.related ?? []).map((each) => at(each, each.headLine, `(${each.relation})`)),
  ];
}

/** Snippets under their files, which come in the order of their best hits. */
export function hitsAsSnippets(hits: readonly Hit[], view: HitsView, output: Output): string {
  const paths = [...new Set(hits.map(({ path }) => path))];
  const groups = paths.map((path) => {
    const snippets = hits.filter((hit) => hit.path === path).flatMap((hit) => snippet(hit, view, output));
    return [output.style.magenta.bold(shownPath(view.context, path)), ...snippets].join('\n');
  });
  return groups.join('\n\n');
}

function snippet(hit: Hit, view: HitsView, { style, columns }: Output): string[] {
  const numbers = [...new Set([...(hit.name ? [hit.headLine] : []), ...hit.lines])].sort((a, b) => a - b);
  const texts = numbers.map((number) => printable(lineOf(hit, number)).replaceAll('\t', '  ').trimEnd());
  const indent = Math.min(...texts.map((text) => text.length - text.trimStart().length));
  const title = hit.name ? `${hit.kind} ${style.bold(fitted(oneLine(hit.name), columns - 30))} ` : '';
  return [
    `  ${title}${style.dim(`lines ${hit.startLine}-${hit.endLine}`)}`,
    ...texts.map((text, row) => {
      const shown = fitted(text.slice(indent), columns - 9);
      return `${style.green(String(numbers[row]).padStart(7))}  ${highlighted(shown, view.query, style)}`;
    }),
    ...(view.explain && hit.reasons ? [style.yellow(`    ${explanation(hit)}`)] : []),
    ...(hit.related ?? []).map(({ relation, name, path, headLine }) =>
      style.dim(`    ${relation} ${name ? `${oneLine(name)} ` : ''}${shownPath(view.context, path)}:${headLine}`),
    ),
  ];
}

function highlighted(line: string, { terms }: Query, style: ChalkInstance): string {
  return line.replace(/[\p{L}\p{N}_]+/gu, (word) =>
    termsOf(word).some((term) => terms.has(term)) ? style.red.bold(word) : word,
  );
}

function explanation({ score, reasons = [] }: Hit): string {
  const parts = reasons.map(({ signal, points, detail }) => {
    const amount = `${points < 0 ? '' : '+'}${points.toFixed(2)}`;
    return `${signal} ${amount}${detail ? ` (${oneLine(detail, 60)})` : ''}`;
  });
  return `score ${score.toFixed(2)}: ${parts.join(', ')}`;
}

function rounded(value: number): number {
  return Number(value.toFixed(4));
}
