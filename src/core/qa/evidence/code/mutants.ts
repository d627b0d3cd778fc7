import { createHash } from 'node:crypto';
import type { Node } from 'web-tree-sitter';
import { groupBy } from '../../../text/group.ts';
import { oneLine } from '../../../text/printable.ts';
import { type Edit, insertion } from './edits.ts';
import { type Grammar, isExempt, isWordsOrType, NODES, nameOf, spansAny } from './grammars.ts';
import { entryOf, type Statement } from './statements.ts';

/** One small fault in a changed line. */
export interface Mutant {
  path: string;
  line: number;
  what: string;
  edit: Edit;
  /** The function that it lies in, or else the file. */
  within: string;
  /** Undefined for a declaration, such as a constant's in Go, which no probe can watch. */
  statement: Statement | undefined;
}

const PAIRS =
  '== !=, === !==, is is not, in not in, < <=, > >=, && ||, and or, + -, * /, += -=, true false, True False';

/** Each operator or constant, and what takes its place. */
const OPPOSITES = new Map(
  PAIRS.split(', ').flatMap((pair): [string, string][] => {
    const [one = '', other = ''] = pair.split(/ (.*)/);
    return [
      [one, other],
      [other, one],
    ];
  }),
);

const UNTELLING = [
  // Tests seldom pin the wording of an error or a log, or a module's facts about itself.
  /^(?:throw|raise)\b|^(?:\w+\.)*(?:console|log(?:ger|ging)?|warnings|errors)\.\w+\(|^fmt\.Errorf/,
  /^(?:panic|debug_assert\w*|\w*Error)!?\(|^__\w+__ *[+:]?=/,
  // Any test fails when a module is not found, or its process is ended with another code.
  /^(?:require|import|__import__|(?:importlib\.)?import_module|(?:process|sys|os|System)\._?[eE]xit)\(|^export [*{]/,
];

/** The mutants of these lines of a file, which has these changed statements. */
export function mutantsOn(
  lines: ReadonlySet<number>,
  path: string,
  root: Node,
  grammar: Grammar,
  statements: readonly Statement[],
): Mutant[] {
  const mutants: Mutant[] = [];
  const visit = (node: Node, around: string): void => {
    if (!spansAny(node, lines) || !isMutable(node, grammar)) return;
    // A callback belongs to the function that passes it on.
    const isFunction = grammar.functions.test(node.type) && !(around !== path && node.parent?.type === 'arguments');
    const within = isFunction ? `${path}:${node.startIndex}` : around;
    const add = ({ startIndex, startPosition }: Node, what: string, edit: Edit) => {
      const statement = statements.findLast(({ start, end }) => start <= startIndex && startIndex < end);
      mutants.push({ path, line: startPosition.row + 1, what, edit, within, statement });
    };
    if (lines.has(node.startPosition.row + 1)) {
      for (const [target, text] of replacementsIn(node, grammar))
        add(target, `\`${oneLine(target.text, 40)}\` made \`${oneLine(text, 40)}\``, {
          start: target.startIndex,
          end: target.endIndex,
          text,
        });
      const [body, entry] = isFunction ? [node.childForFieldName('body'), entryOf(node, grammar)] : [];
      if (body && entry && grammar.emptyReturn)
        add(
          entry,
          `${oneLine(nameOf(node) ?? '', 60)}() returns an empty value`,
          insertion(body.startIndex + 1, ` ${grammar.emptyReturn(node)}`),
        );
    }
    for (const child of node.children) visit(child, within);
  };
  visit(root, path);
  return mutants;
}

function isMutable(node: Node, grammar: Grammar): boolean {
  const isUntelling =
    /statement$|call|macro|invocation/.test(node.type) && UNTELLING.some((start) => start.test(node.text.slice(0, 80)));
  // Rust's constants hold no probe, but their values matter.
  const isIdle = isExempt(node, grammar) && !node.type.endsWith('_item');
  return !(isWordsOrType(node) || (node.isNamed && NODES.wiring.test(node.type)) || isUntelling || isIdle);
}

function replacementsIn(node: Node, { not, nothing }: Grammar): [target: Node, text: string][] {
  const { type } = node;
  const swapped = (target: Node | null | undefined): [Node, string][] => {
    const text = target && OPPOSITES.get(target.text);
    return text ? [[target, text]] : [];
  };
  if (NODES.operation.test(type)) return swapped(node.child(1));
  if (NODES.flag.test(type) && node.isNamed) return swapped(node);
  if (NODES.integer.test(type) && node.isNamed && /^\d{1,9}$/.test(node.text))
    return [[node, String(Number(node.text) + 1)]];
  // A sentence that is passed to a function is a message.
  const isMessage = node.parent?.type.includes('argument') && /\w+ \w+ \w/.test(node.text);
  if (NODES.string.test(type) && node.isNamed && !isMessage && /^(["'])(?!\1\1).*\1$/.test(node.text))
    return [[node, `${node.text[0]}X${node.text.slice(1)}`]];
  if (NODES.branch.test(type)) {
    const whole = node.childForFieldName('condition');
    const condition = whole?.type === 'parenthesized_expression' ? whole.firstNamedChild : whole;
    return condition && !condition.type.startsWith('let_') ? [[condition, not(condition.text)]] : [];
  }
  const value =
    type === 'return_statement' ? node.firstNamedChild : type === 'arrow_function' && node.childForFieldName('body');
  const isReplaceable =
    value && nothing && !/^(?:null(?:_literal)?|none|undefined|false|statement_block|comment)$/.test(value.type);
  return isReplaceable ? [[value, nothing]] : [];
}

/** The same order for the same change. It gives each function a turn before any has a second, and so each line. */
export function inTurn(mutants: readonly Mutant[]): Mutant[] {
  const lotOf = ({ path, what }: Mutant) =>
    createHash('sha256')
      .update(path + what)
      .digest('hex');
  const drawn = mutants
    .map((mutant) => ({ mutant, lot: lotOf(mutant) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1))
    .map(({ mutant }) => mutant);
  return interleaved(
    interleaved(drawn, ({ path, line }) => `${path}:${line}`),
    ({ within }) => within,
  );
}

function interleaved(mutants: readonly Mutant[], groupOf: (mutant: Mutant) => string): Mutant[] {
  return [...groupBy(mutants, groupOf).values()]
    .flatMap((group) => group.map((mutant, round) => ({ mutant, round })))
    .sort((a, b) => a.round - b.round)
    .map(({ mutant }) => mutant);
}
