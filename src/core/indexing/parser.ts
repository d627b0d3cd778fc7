import { setFlagsFromString } from 'node:v8';
import type * as TreeSitter from 'web-tree-sitter';
import { installedFile } from '../installation.ts';
import { KB, SECOND } from '../text/units.ts';
import { LANGUAGES, type LanguageName } from './languages.ts';

let runtime: Promise<typeof TreeSitter> | undefined;
const parsers = new Map<LanguageName, Promise<TreeSitter.Parser>>();
const queries = new Map<LanguageName, TreeSitter.Query>();

/**
 * Parses `text` and gives its tree to `read`, which must not keep a node: the tree is freed when it returns.
 * The result is undefined if the language has no grammar or the parser runs out of time.
 */
export async function withTree<T>(
  language: LanguageName,
  text: string,
  read: (tree: TreeSitter.Tree) => T,
): Promise<T | undefined> {
  if (!LANGUAGES[language].queries) return undefined;
  const parser = await parserFor(language);
  const tree = parser.parse(text, null, { progressCallback: timeLimit(text) });
  if (!tree) {
    // Otherwise the next parse would go on with this one.
    parser.reset();
    return undefined;
  }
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
  const { Query } = await loadRuntime();
  return withTree(language, text, (tree) => {
    const query = queries.get(language) ?? new Query(tree.language, source);
    queries.set(language, query);
    const isLate = timeLimit(text);
    const matches = query.matches(tree.rootNode, { progressCallback: isLate });
    return isLate() ? undefined : read(tree.rootNode, matches);
  });
}

/** Starts a clock, and returns a function that says whether work on `text` has taken too long. */
function timeLimit(text: string): () => boolean {
  const deadline = performance.now() + 2 * SECOND + (text.length / (100 * KB)) * SECOND;
  return () => performance.now() > deadline;
}

function parserFor(language: LanguageName): Promise<TreeSitter.Parser> {
  const parser = parsers.get(language) ?? createParser(language);
  parsers.set(language, parser);
  return parser;
}

async function createParser(language: LanguageName): Promise<TreeSitter.Parser> {
  const { Language, Parser } = await loadRuntime();
  return new Parser().setLanguage(await Language.load(installedFile(`grammars/${language}.wasm`)));
}

function loadRuntime(): Promise<typeof TreeSitter> {
  runtime ??= startRuntime();
  return runtime;
}

async function startRuntime(): Promise<typeof TreeSitter> {
  // V8's optimising compiler spends seconds and gigabytes on a large grammar, and the process can't exit meanwhile.
  setFlagsFromString('--no-wasm-tier-up');
  setFlagsFromString('--no-wasm-dynamic-tiering');
  const treeSitter = await import('web-tree-sitter');
  await treeSitter.Parser.init({ locateFile: () => installedFile('grammars/web-tree-sitter.wasm') });
  return treeSitter;
}
