import { type Code, code, type Kind, NOTHING } from './code.ts';
import type { Grammar, Syntax } from './syntax.ts';

type Rule = Grammar[string];
type Key = string | number;

const SYNONYMS: Record<string, string> = {
  '===': '==',
  '!==': '!=',
  is: '==',
  'is not': '!=',
  and: '&&',
  or: '||',
  not: '!',
  True: 'true',
  False: 'false',
  None: 'null',
  nil: 'null',
  undefined: 'null',
  next: 'continue',
  raise: 'throw',
};

const usual = (word: string) => (Object.hasOwn(SYNONYMS, word) && SYNONYMS[word]) || word;

/** The same rule for each of several node types. */
export function each(types: string, rule: Rule): Grammar {
  return Object.fromEntries(types.split(' ').map((type) => [type, rule]));
}

export function shape(kind: Kind, ...keys: Key[]): Rule {
  return (node) => node.make(kind, '', keys.length > 0 ? keys.map((key) => node.get(key)) : node.all());
}

/** As `shape`, with a name taken from the text of a child. */
export function named(kind: Kind, nameKey: Key, ...keys: Key[]): Rule {
  return (node) => {
    const parts = keys.map((key) => node.get(key));
    return node.make(kind, node.textOf(nameKey).replace(/^[:'"]|['"]$/g, ''), parts);
  };
}

export const inner: Rule = (node) => node.get(0);
export const block = shape('block');
export const list = shape('list');
export const name: Rule = (node) => node.make('name', node.text);
export const literal: Rule = (node) => node.make('literal', usual(node.text));
export const operation: Rule = (node) => node.make('operation', usual(node.operator), node.all());
export const jump: Rule = (node) => node.make('jump', usual(/^\w+/.exec(node.text)?.[0] ?? ''), node.all());

/** `x += 1`, `x++` and `&x`, after which the value of x is not known. */
export const mutation: Rule = (node) => node.make('assign', '', [node.get(0), node.make('other', '', node.all())]);

const QUOTES = /^(?::|[a-zA-Z]{0,2}#*(?:"""|'''|["'`]))|(?:"""|'''|["'`])#*$/g;

export const string: Rule = (node) => {
  const isFixed = node.children.every(({ type }) => !/interpolation|substitution/.test(type));
  if (isFixed) return node.make('literal', `"${node.text.replace(QUOTES, '')}`);
  const interpolated = node.all().filter(({ parts }) => parts.length > 0);
  return node.make('other', node.text.slice(1, -1), interpolated);
};

export function call(calleeKey: Key, argumentsKey: Key): Rule {
  return (node) => node.make('call', '', [node.get(calleeKey), ...(node.child(argumentsKey)?.all() ?? [])]);
}

export function callTo(node: Syntax, callee: string, args: readonly Code[]): Code {
  return node.make('call', '', [node.make('name', callee), ...args]);
}

/** An arm of a switch, which runs only if its pattern matches. */
export const arm: Rule = (node) => {
  const parts = node.all();
  const pattern = node.make('other', 'case', parts.length > 1 ? parts.slice(0, 1) : []);
  return node.make('branch', 'case', [pattern, node.make('block', '', parts.slice(pattern.parts.length))]);
};

/** A loop with a condition runs its body only if the condition holds at first. */
export function repeat(node: Syntax, condition: Code, body: Code, ...setup: Code[]): Code {
  const counter = node.make('other', 'while', [condition]);
  return node.make('block', '', [...setup, node.make('loop', '', [NOTHING, counter, body])]);
}

export function imported(node: Syntax, local: string, dotted: string, source = dotted): Code {
  const value = node.make('import', dotted, [code('literal', `"${source}`)]);
  return node.make('declare', '', [node.make('name', local), value]);
}

export function marked(target: Code, marks: readonly Code[]): Code {
  return marks.length > 0 ? { ...target, marks: [...marks, ...(target.marks ?? [])] } : target;
}
