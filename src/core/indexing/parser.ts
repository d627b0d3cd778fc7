import { setFlagsFromString } from 'node:v8';
import type * as TreeSitter from 'web-tree-sitter';
import { installedFile } from '../installation.ts';
import { KB, SECOND } from '../text/units.ts';
import { LANGUAGES, type LanguageName } from './languages.ts';

let runtime: Promise<typeof TreeSitter> | undefined;
const grammars = new Map<LanguageName, Promise<TreeSitter.Language>>();
const queries = new Map<LanguageName, TreeSitter.Query>();

/**
 * Parses `text` and gives its tree to `read`, which must not keep a node: the tree is freed when it returns.
 * The result is undefined if the language has no grammar, or the text stalls or breaks its parser.
 */
export async function withTree<T>(
  language: LanguageName,
  text: string,
  read: (tree: TreeSitter.Tree) => T,
): Promise<T | undefined> {
  if (!LANGUAGES[language].queries) return undefined;
  const { Parser, Language } = await (runtime ??= loadRuntime());
  const loading = grammars.get(language) ?? Language.load(installedFile(`grammars/${language}.wasm`));
  grammars.set(language, loading);
  const grammar = await loading;
  const tree = parseOnce(new Parser().setLanguage(grammar), text);
  if (!tree) return undefined;
  try {
    return read(tree);
  } finally {
    tree.delete();
  }
}

/** As `withTree`, but `read` also gets every match of the language's query. */
export async function withMatches<T>(
  language: LanguageName,
  text: string,
  read: (root: TreeSitter.Node, matches: TreeSitter.QueryMatch[]) => T,
): Promise<T | undefined> {
  const source = LANGUAGES[language].queries?.join('\n');
  if (!source) return undefined;
  const { Query } = await (runtime ??= loadRuntime());
  return withTree(language, text, (tree) => {
    const query = queries.get(language) ?? new Query(tree.language, source);
    queries.set(language, query);
    const isLate = timeLimit(text);
    const matches = query.matches(tree.rootNode, { progressCallback: isLate });
    return isLate() ? undefined : read(tree.rootNode, matches);
  });
}

function parseOnce(parser: TreeSitter.Parser, text: string): TreeSitter.Tree | null {
  try {
    return parser.parse(text, null, { progressCallback: timeLimit(text) });
  } catch {
    // Some grammars' scanners fail an assertion on odd text, such as a very long heredoc tag in Ruby.
    return null;
  } finally {
    parser.delete();
  }
}

/** Starts a clock, and returns a function that says whether work on `text` has taken too long. */
function timeLimit(text: string): () => boolean {
  const deadline = performance.now() + 2 * SECOND + (text.length / (100 * KB)) * SECOND;
  return () => performance.now() > deadline;
}

async function loadRuntime(): Promise<typeof TreeSitter> {
  const treeSitter = await import('web-tree-sitter');
  // V8's optimising compiler spends seconds and gigabytes on a large grammar, and the process can't exit meanwhile.
  setFlagsFromString('--no-wasm-tier-up');
  setFlagsFromString('--no-wasm-dynamic-tiering');
  await treeSitter.Parser.init({ locateFile: () => installedFile('grammars/web-tree-sitter.wasm') });
  return treeSitter;
}
