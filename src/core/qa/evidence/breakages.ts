import { createHash } from 'node:crypto';
import type { Node } from 'web-tree-sitter';
import { languageOf } from '../../indexing/languages.ts';
import { withTree } from '../../indexing/parser.ts';
import { groupBy } from '../../text/group.ts';
import { oneLine } from '../../text/printable.ts';
import type { ChangedFile } from '../../change/change.ts';
import { BREAKING, type Breaking, NODES, OPPOSITES } from './grammars.ts';
import { changedLines } from './lines.ts';

/** One way to break a changed file. */
export interface Breakage {
  path: string;
  line: number;
  what: string;
  /** The changed function that it lies in, or else the file. */
  within: string;
  /** The file's text from `start` to `end` gives way to `text`. */
  edit: { start: number; end: number; text: string };
}

export interface Breakages {
  /** For each new or changed function, a failure at its top. For a script that has none, one at the file's end. */
  functions: Breakage[];
  /** Small changes to the changed lines. */
  mutants: Breakage[];
  /** False if only comments, types or layout have changed. */
  changesCode: boolean;
  /** Only comments or layout have. */
  isOnlyWords: boolean;
  /** The names of the file's functions in which nothing has changed. */
  untouched: string[];
}

/** Undefined if Polaris has no table for the file's language. */
export async function findBreakages(file: ChangedFile): Promise<Breakages | undefined> {
  const { path, before = '', after = '' } = file;
  const language = languageOf(path);
  const table = BREAKING[language];
  if (!table) return undefined;
  const old = await withTree(language, before, ({ rootNode }) => ({
    code: tokensOf(rootNode, isWordsOrType),
    typed: tokensOf(rootNode, isWords),
  }));
  const { added, cut } = changedLines(file);
  return withTree(language, after, ({ rootNode }) => {
    if (tokensOf(rootNode, isWordsOrType) === old?.code) {
      const isOnlyWords = tokensOf(rootNode, isWords) === old.typed;
      return { functions: [], mutants: [], changesCode: false, isOnlyWords, untouched: [] };
    }
    const functions = new Map<number, Breakage>();
    const mutants: Breakage[] = [];
    const lines = [...added, ...cut].map((line) => line - 1);
    const untouched: string[] = [];
    let outside: Node | undefined;
    const visit = (node: Node, owner: Node | undefined, isWording: boolean): void => {
      const { startPosition: start, endPosition: end } = node;
      if (isInert(node)) return;
      if (!lines.some((row) => row >= start.row && row <= end.row))
        return void untouched.push(...functionsIn(node, table));
      const isNew = added.has(start.row + 1);
      const within = owner ? `${path}:${owner.startIndex}` : path;
      if (isNew && !owner && node.isNamed && node.childCount === 0) outside ??= node;
      const sabotage = owner && node.childCount === 0 && !functions.has(owner.id) && atTopOf(owner, table.failure);
      if (sabotage && (isNew || start.row > owner.startPosition.row))
        functions.set(owner.id, {
          path,
          within,
          line: owner.startPosition.row + 1,
          what: `${nameOf(owner)} fails at once`,
          edit: sabotage,
        });
      for (const [target, text] of isNew && !isWording ? mutationsOf(node, table) : []) {
        const what = `\`${oneLine(target.text, 40)}\` made \`${oneLine(text, 40)}\``;
        mutants.push({
          path,
          within,
          line: target.startPosition.row + 1,
          what,
          edit: { start: target.startIndex, end: target.endIndex, text },
        });
      }
      // A callback belongs to the function that passes it on.
      const isOwner = table.functions.test(node.type) && !(owner && node.parent?.type === 'arguments');
      const emptied = isOwner && isNew && table.emptyReturn && atTopOf(node, table.emptyReturn(node));
      if (emptied)
        mutants.push({
          path,
          within: `${path}:${node.startIndex}`,
          line: start.row + 1,
          what: `${nameOf(node)} returns an empty value`,
          edit: emptied,
        });
      const isMessage = /statement$|call|macro/.test(node.type) && NODES.wording.test(node.text.slice(0, 80));
      for (const child of node.children) visit(child, isOwner ? node : owner, isWording || isMessage);
    };
    visit(rootNode, undefined, false);
    if (outside && table.isScript && functions.size === 0)
      functions.set(rootNode.id, {
        path,
        within: path,
        line: outside.startPosition.row + 1,
        what: 'the file fails as it is loaded',
        edit: { start: after.length, end: after.length, text: `\n${table.failure}\n` },
      });
    return { functions: [...functions.values()], mutants, changesCode: true, isOnlyWords: false, untouched };
  });
}

function isWords(node: Node): boolean {
  const isDocstring =
    node.type === 'expression_statement' && node.namedChildCount === 1 && node.firstChild?.type === 'string';
  return isDocstring || node.type.includes('comment');
}

function isInert(node: Node): boolean {
  return isWords(node) || (NODES.inert.test(node.type) && node.isNamed);
}

function isWordsOrType(node: Node): boolean {
  return isInert(node) && !/import|use_|decorator|attribute|annotation$/.test(node.type);
}

/** The tokens, without layout. */
function tokensOf(node: Node, isLeftOut: (node: Node) => boolean): string {
  if (isLeftOut(node)) return '';
  if (node.childCount === 0 || NODES.string.test(node.type)) return `${node.text} `;
  return node.children.map((child) => tokensOf(child, isLeftOut)).join('') + (node.type === 'block' ? '\n' : '');
}

function functionsIn(node: Node, table: Breaking): string[] {
  if (!table.functions.test(node.type)) return node.namedChildren.flatMap((child) => functionsIn(child, table));
  return nameNodeOf(node)?.text.match(/\w+$/) ?? [];
}

function nameOf(node: Node): string {
  const name = nameNodeOf(node);
  return name ? `${oneLine(name.text, 60)}()` : 'the function';
}

function nameNodeOf(node: Node): Node | null | undefined {
  return (
    node.childForFieldName('name') ??
    node.parent?.childForFieldName('name') ??
    node.parent?.childForFieldName('key') ??
    node.parent?.childForFieldName('left')
  );
}

/** The edit that makes a statement the first of a function. */
function atTopOf(owner: Node, statement: string): Breakage['edit'] | undefined {
  const body = owner.childForFieldName('body');
  if (!body) return undefined;
  const insert = (at: number, text: string) => ({ start: at, end: at, text });
  if (owner.type === 'function_definition') {
    const isOwnLine = body.startPosition.row > (body.previousSibling?.endPosition.row ?? 0);
    const indent = owner.tree.rootNode.text
      .slice(0, body.startIndex - owner.tree.rootNode.startIndex)
      .split('\n')
      .at(-1);
    return /^(?:\.\.\.|pass)$/.test(body.text) && owner.parent?.type === 'decorated_definition'
      ? undefined
      : insert(body.startIndex, isOwnLine ? `${statement}\n${indent}` : `${statement}; `);
  }
  if (!/block|body/.test(body.type))
    return { start: body.startIndex, end: body.endIndex, text: `{ ${statement} return ${body.text}; }` };
  const first = body.firstNamedChild;
  return insert(
    first?.type === 'explicit_constructor_invocation' ? first.endIndex : body.startIndex + 1,
    ` ${statement}`,
  );
}

function mutationsOf(node: Node, { not, nothing }: Breaking): [target: Node, text: string][] {
  const { type } = node;
  const swapped = (target: Node | null | undefined): [Node, string][] => {
    const text = target && OPPOSITES.get(target.text);
    return text ? [[target, text]] : [];
  };
  if (NODES.operation.test(type)) return swapped(node.child(1));
  if (NODES.flag.test(type) && node.isNamed) return swapped(node);
  if (NODES.integer.test(type) && node.isNamed && /^\d{1,9}$/.test(node.text))
    return [[node, String(Number(node.text) + 1)]];
  if (NODES.string.test(type) && node.isNamed && /^(["'])(?!\1\1).*\1$/.test(node.text))
    return [[node, `${node.text[0]}X${node.text.slice(1)}`]];
  if (NODES.branch.test(type)) {
    const whole = node.childForFieldName('condition');
    const condition = whole?.type === 'parenthesized_expression' ? whole.firstNamedChild : whole;
    return condition && !condition.type.startsWith('let_') ? [[condition, not(condition.text)]] : [];
  }
  const value =
    type === 'return_statement' ? node.firstNamedChild : type === 'arrow_function' && node.childForFieldName('body');
  const isReplaceable = value && nothing && !/^(?:null|none|undefined|false|statement_block|comment)$/.test(value.type);
  return isReplaceable ? [[value, nothing]] : [];
}

/** The same mutants for the same change, in an order that gives each line a turn before any has a second. */
export function inTurn(mutants: readonly Breakage[]): Breakage[] {
  const draw = ({ path, what }: Breakage) =>
    createHash('sha256')
      .update(path + what)
      .digest('hex');
  const drawn = mutants.map((mutant) => ({ mutant, lot: draw(mutant) })).sort((a, b) => (a.lot < b.lot ? -1 : 1));
  const byLine = [...groupBy(drawn, ({ mutant }) => `${mutant.path}:${mutant.line}`).values()];
  return byLine
    .flatMap((line) => line.map(({ mutant }, round) => ({ mutant, round })))
    .sort((a, b) => a.round - b.round)
    .map(({ mutant }) => mutant);
}
