import type { Node } from 'web-tree-sitter';
import type { ChangedFile } from '../../../change/change.ts';
import { languageOf } from '../../../indexing/languages.ts';
import { withTree } from '../../../indexing/parser.ts';
import type { Edit } from './edits.ts';
import { GRAMMARS, type Grammar, isExempt, isWords, isWordsOrType, NODES, nameOf, spansAny } from './grammars.ts';
import { addedText, changedLines } from './lines.ts';
import { type Mutant, mutantsOn } from './mutants.ts';
import { paddingOn } from './padding.ts';
import { type Statement, statementsOn } from './statements.ts';

/** What has changed in one file of code. */
export interface ChangedCode {
  path: string;
  /** The most that has changed: comments and layout, types, or code that runs. */
  depth: 'words' | 'types' | 'code';
  statements: Statement[];
  /** Those of the old file that nothing has taken the place of. */
  deleted: Statement[];
  mutants: Mutant[];
  padding: Edit[];
  /** All that has changed is in those statements, and nothing in a declaration. */
  isWatched: boolean;
  /** It only imports or exports more names, which is shown by its being loaded. */
  onlyWires: boolean;
  /** The names of its functions in which something has changed, and of the others. */
  touched: string[];
  untouched: string[];
}

/** Undefined if Polaris has no grammar for the file's language. */
export async function readChangedCode(file: ChangedFile): Promise<ChangedCode | undefined> {
  const { path, before = '', after = '' } = file;
  const language = languageOf(path);
  const grammar = GRAMMARS[language];
  if (!grammar) return undefined;
  const { added, removed, deleted } = changedLines(file);
  const written = new Set(addedText(file).map(({ text }) => text.trim()));
  const oldLines = before.split('\n');
  const gone = new Set([...deleted].filter((line) => !written.has(oldLines[line - 1]?.trim() ?? '')));
  const isInert = grammar.erasesTypes ? (node: Node) => isWordsOrType(node) || isExempt(node, grammar) : isWords;
  const old = await withTree(language, before, ({ rootNode }) => ({
    code: tokensOf(rootNode, isInert),
    typed: tokensOf(rootNode, isWords),
    unwired: tokensOf(rootNode, (node) => isInert(node) || isWiring(node)),
    wired: wiredIn(rootNode),
    deleted: statementsOn(gone, path, rootNode, grammar),
    declares: declaresOn(removed, rootNode, grammar),
  }));
  if (!old) return undefined;
  return withTree(language, after, ({ rootNode }): ChangedCode => {
    if (tokensOf(rootNode, isInert) === old.code) {
      const depth = tokensOf(rootNode, isWords) === old.typed ? 'words' : 'types';
      return {
        path,
        depth,
        statements: [],
        deleted: [],
        mutants: [],
        padding: [],
        isWatched: false,
        onlyWires: false,
        touched: [],
        untouched: [],
      };
    }
    const statements = statementsOn(added, path, rootNode, grammar);
    // Whoever loaded a deleted file is no safer for its having been tested.
    const lost = file.after === undefined ? [] : old.deleted;
    const wired = new Set(wiredIn(rootNode));
    const unwired = tokensOf(rootNode, (node) => isInert(node) || isWiring(node));
    const functions = functionsIn(rootNode, grammar);
    const isTouched = (each: Node) => spansAny(each, added) || (deleted.size > 0 && !before.includes(each.text));
    return {
      path,
      depth: 'code',
      statements,
      deleted: lost,
      mutants: mutantsOn(added, path, rootNode, grammar, statements),
      padding: paddingOn(added, after, rootNode, grammar),
      isWatched: statements.length + lost.length > 0 && !old.declares && !declaresOn(added, rootNode, grammar),
      onlyWires: unwired === old.unwired && file.after !== undefined && old.wired.every((name) => wired.has(name)),
      touched: namesOf(functions.filter(isTouched)),
      untouched: namesOf(functions.filter((each) => !isTouched(each))),
    };
  });
}

/** The tokens, without layout. */
function tokensOf(node: Node, isLeftOut: (node: Node) => boolean): string {
  if (isLeftOut(node)) return '';
  if (node.childCount === 0 || NODES.string.test(node.type)) return node.text.trim() && `${node.text} `;
  return node.children.map((child) => tokensOf(child, isLeftOut)).join('') + (node.type === 'block' ? '\n' : '');
}

function functionsIn(node: Node, grammar: Grammar): Node[] {
  return grammar.functions.test(node.type) ? [node] : node.namedChildren.flatMap((each) => functionsIn(each, grammar));
}

function namesOf(functions: readonly Node[]): string[] {
  return functions.flatMap((each) => nameOf(each)?.match(/\w+$/) ?? []);
}

/** Whether these lines have code outside all functions, in a language that can't hold a probe there. */
function declaresOn(lines: ReadonlySet<number>, node: Node, grammar: Grammar): boolean {
  const isPassedOver = isWords(node) || grammar.functions.test(node.type) || /^(?:import|use)_/.test(node.type);
  if (grammar.erasesTypes || isPassedOver || !spansAny(node, lines)) return false;
  return node.childCount === 0 ? node.isNamed : node.children.some((child) => declaresOn(lines, child, grammar));
}

/** A statement at the top of a file that names what it takes from another, or gives on. One that only loads a module is none. */
function isWiring(node: Node): boolean {
  const isOnTop = /^(?:use_declaration|\w+_statement)$/.test(node.type) && node.parent?.parent === null;
  return isOnTop && /^(?:(?:pub )?use |from \S+ import (?!\*)|(?:ex|im)port \{[^}]*\} from |__all__ )/.test(node.text);
}

function wiredIn(root: Node): string[] {
  return root.children.filter(isWiring).flatMap(({ text }) => text.match(/\w+/g) ?? []);
}
