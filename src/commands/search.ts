import { defineCommand, type Invocation } from '../cli/command.ts';
import { EXIT } from '../cli/exit.ts';
import { choice, choices, count, optOut, text, texts, toggle } from '../cli/flags.ts';
import { readPipedInput } from '../cli/stdin.ts';
import { hitAsJson, hitAsLines, hitsAsSnippets, pathFromHere, shownPath } from '../cli/views/hits.ts';
import { showIndexEvents } from '../cli/views/index-events.ts';
import { InputError } from '../core/errors.ts';
import { LANGUAGE_NAMES } from '../core/indexing/languages.ts';
import { findCallees, findCallers } from '../core/search/graph/calls.ts';
import { parseQuery } from '../core/search/query/query.ts';
import { MODES, searchCode, USUAL_LIMIT } from '../core/search/search.ts';
import { openContext, type Context } from '../core/context.ts';
import type { Hit } from '../core/search/hit.ts';

const FLAGS = {
  limit: { ...count(`Show at most N hits (default ${USUAL_LIMIT}; all callers or callees).`), alias: 'n' },
  files: { ...toggle('Print only the paths, each once.'), alias: 'l' },
  path: texts('GLOB', 'Only these files or folders; !GLOB leaves them out. May be repeated.'),
  lang: choices('NAME', 'Only these languages, such as python or go,rust.', LANGUAGE_NAMES),
  mode: choice('MODE', 'hybrid (default), keyword or vector.', MODES),
  expand: toggle("Add each hit's parent, callers and callees."),
  callers: text('NAME', 'List each call of NAME, and where it is passed as a value, in place of a search.'),
  callees: text('NAME', 'List the definitions that NAME calls, in place of a search.'),
  hyde: toggle("Also search for code that the hyde route's model imagines for the query."),
  rerank: toggle("Have the config's reranker, or else an agent, order the best hits."),
  explain: toggle('Show why each hit ranks where it does.'),
  refresh: optOut('Answer from the index as it is.'),
  json: toggle('Print one line of JSON a hit.'),
};

export default defineCommand(
  {
    summary: 'find the code that answers a question',
    usage: ['[OPTION…] QUERY…', '[OPTION…] --callers NAME', '[OPTION…] --callees NAME'],
    description: [
      "Ranks the project's definitions against QUERY, which may be a name, a sentence, a `path:line`, an error message, a stack trace or a whole bug report. With no QUERY, or with `-` among its words, stdin is read. The index is built or refreshed first; no agent, key or config is needed.",
      'Keywords and embeddings find the candidates. Frames, messages, definitions and what they call, paths, the rest of the file and the messages of past commits order them. Tests, examples and docs rank lower unless the query asks for them. Nothing in a query is an operator.',
      'A terminal shows snippets grouped by file. A pipe gets one `path:line: text` line a hit. The whole project is searched, and paths are relative to the current folder.',
      'NAME may be qualified by its class or file, as in `Cart.total` or `src/cart.ts:total`.',
    ],
    flags: FLAGS,
    examples: [
      ['polaris-search "retry after a rate limit"', 'Find code by what it does.'],
      ['polaris-search --callers parseConfig', 'List what calls a function.'],
      ['polaris-search -l -n 5 < bug-report.txt', 'Name the five files that a bug most likely lies in.'],
      ['vim -q <(polaris-search --path src/api token refresh)', 'Step through the hits in an editor.'],
    ],
    files: {
      '.polaris/index.db': 'The index. See polaris-index(1).',
      '$XDG_CONFIG_HOME/polaris/config.yaml': 'Names the embedding model, the reranker and the hyde route.',
    },
    exits: {
      ok: 'Something was found.',
      no: 'Nothing was found.',
      unavailable: '`--mode vector` has no embeddings, `--hyde` has no model, or the disk failed.',
    },
  },
  async (invocation) => {
    const { flags, terminal } = invocation;
    const subject = await subjectOf(invocation);
    const context = await openContext();
    const hits = await find(context, subject, invocation);
    const isEveryLine = flags.callers !== undefined;
    const view = { context, query: parseQuery(subject), isEveryLine, explain: flags.explain };

    if (hits.length === 0) {
      if (terminal.stderr.isTerminal) terminal.note('Nothing found.');
      return EXIT.no;
    }
    if (flags.files) {
      for (const path of new Set(hits.map((hit) => hit.path))) {
        if (flags.json) terminal.json({ path: pathFromHere(context, path) });
        else terminal.print(shownPath(context, path));
      }
    } else if (flags.json) for (const hit of hits) terminal.json(hitAsJson(hit, view));
    else if (terminal.stdout.isTerminal) terminal.print(hitsAsSnippets(hits, view, terminal.stdout));
    else terminal.print(hits.flatMap((hit) => hitAsLines(hit, view)).join('\n'));
    return EXIT.ok;
  },
);

/** The query, or the name whose calls are wanted. */
async function subjectOf({ flags, words, signal }: Invocation<typeof FLAGS>): Promise<string> {
  const given = [flags.callers, flags.callees, words[0]].filter((each) => each !== undefined);
  if (given.length > 1)
    throw new InputError('a query, --callers and --callees exclude each other', 'Give one of them.');
  const name = flags.callers ?? flags.callees;
  if (name !== undefined) return name.trim().replace(/\(\)$/, '');

  // Stdin is left alone otherwise, so that a search inside `while read` doesn't swallow the loop's input.
  const piped = words.length === 0 || words.includes('-') ? await readPipedInput(signal) : '';
  const query = `${words.filter((word) => word !== '-').join(' ')}\n${piped}`.trim();
  if (!query)
    throw new InputError('there is nothing to search for', 'Give a query: polaris-search "retry after a rate limit"');
  return query;
}

function find(
  context: Context,
  subject: string,
  { flags, terminal, signal }: Invocation<typeof FLAGS>,
): Promise<Hit[]> {
  const { limit, expand, refresh, mode, hyde, rerank } = flags;
  const filter = { paths: flags.path, languages: flags.lang };
  const onRemark = (remark: string) => terminal.warn(remark);
  const options = { ...filter, limit, expand, refresh, signal, onEvent: showIndexEvents(terminal), onRemark };
  if (flags.callers !== undefined) return findCallers(context, subject, options);
  if (flags.callees !== undefined) return findCallees(context, subject, options);
  const perFile = flags.files ? 1 : undefined;
  return searchCode(context, { ...options, query: subject, mode, hyde, rerank, perFile });
}
