import type { Node } from 'web-tree-sitter';
import { type Grammar, isExempt, isWordsOrType, spansAny } from './grammars.ts';

/** The least piece of code of which a probe can tell whether it ran. */
export interface Statement {
  path: string;
  /** The first of its own lines that has changed. */
  line: number;
  start: number;
  end: number;
  /** Where its probe goes: before it, after it, in new braces with it, or into one expression with it. */
  form: 'before' | 'after' | 'braced' | 'expression';
  /** Rust's attributes before it, which a probe would otherwise take from it. */
  attributes: string;
  /** It runs when a function is called, and not as its module is loaded. */
  isCalled: boolean;
}

/** It must be the first thing in a constructor. */
const CALLS_CONSTRUCTOR = /^(?:super|this)\(/;

/** The statements that have a token on one of these lines. A function's head, with its decorators, belongs to its first statement. */
export function statementsOn(lines: ReadonlySet<number>, path: string, root: Node, grammar: Grammar): Statement[] {
  const found = new Map<number, Statement>();
  const visit = (node: Node, around: Node | undefined): void => {
    if (!spansAny(node, lines) || isIdle(node, grammar)) return;
    const owner = formOf(node, grammar) ? node : around;
    if (node.childCount > 0) {
      const definition = node.childForFieldName('definition') ?? node;
      const entry = grammar.functions.test(definition.type) ? entryOf(definition, grammar) : undefined;
      return node.children.forEach((child) => visit(child, entry ?? owner));
    }
    const form = owner && formOf(owner, grammar);
    if (!owner || !form || found.has(owner.id) || /^[{}()[\],;:]$/.test(node.type)) return;
    let line = Math.max(node.startPosition.row, owner.startPosition.row) + 1;
    while (line <= node.endPosition.row && !lines.has(line)) line++;
    found.set(owner.id, {
      path,
      line,
      start: startOf(owner),
      end: owner.endIndex,
      form,
      attributes: attributesOf(owner),
      isCalled: isInFunction(owner, grammar),
    });
  };
  visit(root, undefined);
  return [...found.values()].sort((a, b) => a.start - b.start);
}

/** What runs first when a function is called. */
export function entryOf(definition: Node, grammar: Grammar): Node | undefined {
  const firstIn = (node: Node): Node | undefined =>
    formOf(node, grammar)
      ? node
      : node.namedChildren.find((child) => !isIdle(child, grammar) && formOf(child, grammar));
  const body = definition.childForFieldName('body');
  const list = body?.namedChildren.find(({ type }) => type === 'statement_list') ?? body;
  return list ? firstIn(list) : undefined;
}

function isInFunction({ parent }: Node, grammar: Grammar): boolean {
  if (!parent) return false;
  return (
    grammar.functions.test(parent.type) || /lambda|func_literal/.test(parent.type) || isInFunction(parent, grammar)
  );
}

function isIdle(node: Node, grammar: Grammar): boolean {
  const isEmptyBody = node.type === 'pass_statement' && node.parent?.parent?.type === 'function_definition';
  return isWordsOrType(node) || isExempt(node, grammar) || isEmptyBody || isOverload(node) || node.type === 'ERROR';
}

function formOf(node: Node, { blocks, statements, unbraced }: Grammar): Statement['form'] | undefined {
  const { parent, type } = node;
  if (!parent || !node.isNamed || type === 'empty_statement') return undefined;
  if (blocks.test(parent.type) && statements.test(type))
    return /^(?:statement_block|constructor_body)$/.test(parent.type) && CALLS_CONSTRUCTOR.test(node.text)
      ? 'after'
      : 'before';
  const field = ['consequence', 'alternative', 'body', 'value'].find(
    (name) => parent.childForFieldName(name)?.id === node.id,
  );
  if (/^(?:arrow_function|lambda)$/.test(parent.type) && field === 'body' && type !== 'statement_block')
    return 'expression';
  return parent.type !== 'labeled_statement' && unbraced?.test(`${parent.type}.${field ?? ''}>${type}`)
    ? 'braced'
    : undefined;
}

function isOverload(node: Node): boolean {
  return (node.childForFieldName('declaration') ?? node).type === 'function_signature';
}

/** Nothing may stand between TypeScript's overloads and their function. */
function startOf(node: Node): number {
  let first = node;
  for (let each = node.previousNamedSibling; each; each = each.previousNamedSibling) {
    if (isOverload(each)) first = each;
    else if (each.type !== 'comment') break;
  }
  return first.startIndex;
}

function attributesOf(node: Node): string {
  const before = node.previousNamedSibling;
  return before?.type === 'attribute_item' ? `${attributesOf(before)}${before.text} ` : '';
}
