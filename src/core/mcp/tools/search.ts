import { join, relative, resolve } from 'node:path';
import * as z from 'zod';
import { realLocation } from '../../agents/files.ts';
import { InputError } from '../../errors.ts';
import { LANGUAGE_NAMES } from '../../indexing/languages.ts';
import { refreshIndex } from '../../indexing/refresh.ts';
import { renderHits } from '../../search/context.ts';
import { lineOf } from '../../search/hit.ts';
import { findCallees, findCallers, outlineOf } from '../../search/graph/calls.ts';
import { searchCode, USUAL_LIMIT } from '../../search/search.ts';
import type { StoredChunk } from '../../store/index/chunks.ts';
import { isFile } from '../../text/files.ts';
import { oneLine } from '../../text/printable.ts';
import { plural } from '../../text/units.ts';
import type { Context } from '../../context.ts';
import { fitLines, maxTokens } from '../budget.ts';
import { defineTool, words } from '../tool.ts';

const paths = z
  .array(words('A file, folder or glob. One that starts with ! is left out.', 1000))
  .max(50)
  .optional()
  .describe('Only these parts of the project, such as ["src/api", "!*.test.ts"].');

const symbol = words('A function, method or class: `total`, `Cart.total` or `src/cart.ts:total`.', 1000).overwrite(
  (name) => name.replace(/\(\)$/, ''),
);

export const SEARCH_TOOLS = {
  search_code: defineTool({
    title: 'Search code',
    description:
      "Finds the functions, classes and passages of this project that best answer a query, and returns their source with paths and line numbers, best first. Use it when you don't know where something is or what it is called. It ranks by words and meaning, and is always up to date. For every occurrence of an exact string, grep is better.",
    effect: 'reads',
    input: {
      query: words('A name, a sentence such as "retry after a rate limit", or a whole error message or bug report.'),
      limit: z.int().min(1).max(50).default(USUAL_LIMIT).describe('The most hits to return.'),
      paths,
      language: z.enum(LANGUAGE_NAMES).optional().describe('Only code in this language.'),
      expand: z.boolean().default(false).describe("Also name each hit's parent, callers and callees."),
      max_tokens: maxTokens,
    },
    async run({ language, max_tokens, ...search }, { context, signal, onEvent }) {
      const languages = language ? [language] : undefined;
      const remarks: string[] = [];
      const onRemark = (remark: string) => remarks.push(remark);
      const hits = await searchCode(context, { ...search, languages, signal, onEvent, onRemark });
      const located = hits.map((hit) => ({
        ...fromHere(context, hit),
        related: hit.related?.map((each) => fromHere(context, each)),
      }));
      const found = renderHits(located, max_tokens) || 'Nothing was found. Try other words, or fewer filters.';
      return [...remarks, found].join('\n\n');
    },
  }),

  find_callers: defineTool({
    title: 'Find callers',
    description:
      'Lists each call of a function, method or class, and each place that passes it as a value, as `path:line` and that line. Use it to see what a change would affect. Calls are matched by name, not by type.',
    effect: 'reads',
    input: { name: symbol, paths, max_tokens: maxTokens },
    async run({ name, paths, max_tokens }, { context, signal, onEvent }) {
      const remarks: string[] = [];
      const onRemark = (remark: string) => remarks.push(remark);
      const callers = await findCallers(context, name, { paths, signal, onEvent, onRemark });
      const lines = callers.flatMap((hit) => hit.lines.map((line) => mention(fromHere(context, hit), line)));
      return fitLines([...remarks, ...lines], max_tokens) || `Nothing calls ${name}.`;
    },
  }),

  find_callees: defineTool({
    title: 'Find callees',
    description:
      "Lists the definitions in this project that a function, method or class calls, one `path:line` each, with the definition's first line. Calls into libraries are left out.",
    effect: 'reads',
    input: { name: symbol, paths, max_tokens: maxTokens },
    async run({ name, paths, max_tokens }, { context, signal, onEvent }) {
      const callees = await findCallees(context, name, { paths, signal, onEvent });
      const lines = callees.map((hit) => mention(fromHere(context, hit)));
      return fitLines(lines, max_tokens) || `${name} is not defined in this project, or calls nothing that is.`;
    },
  }),

  file_outline: defineTool({
    title: 'Outline a file',
    description:
      "Lists a file's definitions or headings in order, nested, with the lines that each spans. Use it to choose which lines of a long file to read.",
    effect: 'reads',
    input: { path: words('The file: an absolute path, or one from the working folder.', 4096), max_tokens: maxTokens },
    async run({ path, max_tokens }, { context, signal, onEvent }) {
      const chunks = await outlineOf(context, projectFile(context, path), { signal, onEvent });
      const indents = new Map<number | null, string>();
      const lines = chunks.map((chunk) => {
        const indent = indents.get(chunk.parent) ?? '';
        indents.set(chunk.id, `${indent}  `);
        return `${indent}${chunk.startLine}-${chunk.endLine} ${summary(chunk, chunk.headLine)}`;
      });
      return fitLines(lines, max_tokens) || `${path} has no definitions, or is not indexed: see index_status.`;
    },
  }),

  index_status: defineTool({
    title: 'Index status',
    description:
      'Brings the search index up to date and says what it holds, and which files were skipped and why. Use it when a search misses a file that you know is there. The other tools refresh the index by themselves.',
    effect: 'reads',
    input: { max_tokens: maxTokens },
    async run({ max_tokens }, { context, signal, onEvent }) {
      const report = await refreshIndex(context, { signal, onEvent });
      const { files, chunks, added, changed, removed, embeddings, skipped } = report;
      const lines = [
        `${plural(files, 'file')} and ${plural(chunks, 'chunk')} of ${context.root} are indexed. Files that git ignores are not.`,
        `Since the last refresh: ${added} added, ${changed} changed, ${removed} removed.`,
        `Embeddings: ${embeddings}.`,
        ...skipped.map((file) => `Skipped ${oneLine(fromHere(context, file).path)}: ${file.reason}`),
      ];
      return fitLines(lines, max_tokens);
    },
  }),
};

/** An agent opens files from its working folder, which need not be the project's top. */
function fromHere<Found extends { path: string }>({ root, cwd }: Context, found: Found): Found {
  return { ...found, path: relative(cwd, join(root, found.path)) };
}

function projectFile({ root, cwd }: Context, given: string): string {
  const file = [cwd, root].map((folder) => resolve(folder, given)).find(isFile);
  const path = file && relative(root, realLocation(file));
  if (path && !path.startsWith('../')) return path;
  throw new InputError(`${given} is not a file in ${root}`, 'Find its path with search_code.');
}

function mention(chunk: StoredChunk, line = chunk.headLine): string {
  return `${oneLine(chunk.path)}:${line} ${summary(chunk, line)}`;
}

function summary(chunk: StoredChunk, line: number): string {
  const { kind, name } = chunk;
  return oneLine(`(${kind}${name ? ` ${name}` : ''}) ${lineOf(chunk, line)}`, 200);
}
