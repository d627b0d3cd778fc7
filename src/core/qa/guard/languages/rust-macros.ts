import { type Code, code, NOTHING } from '../code/code.ts';
import type { Syntax } from '../code/syntax.ts';

// The grammar leaves a macro's arguments as bare tokens. This reads them as expressions, as far as assertions need.

/** A sign, or a named token. */
type Token = string | Syntax;

const LOOSEST_FIRST = [/^\|\|$/, /^&&$/, /^([=!<>]=|[<>])$/, /^[+-]$/, /^[*/%]$/];

export function argumentsOf(tree: Syntax | undefined): Code[] {
  if (!tree) return [];
  const groups: Token[][] = [[]];
  for (const token of tokensOf(tree)) {
    if (token === ',' || token === ';') groups.push([]);
    else groups.at(-1)?.push(token);
  }
  return groups.filter((group) => group.length > 0).map(expression);
}

function tokensOf(tree: Syntax): Token[] {
  const { text, start } = tree;
  const signs = (from: number, to: number) =>
    text
      .slice(from, to)
      .replace(/\/\/.*|\/\*.*?\*\//g, '')
      .match(/::|&&|\|\||[=!<>]=|=>|\S/g) ?? [];
  const tokens: Token[] = [];
  let position = 1;
  for (const child of tree.children) {
    tokens.push(...signs(position, child.start - start), child);
    position = child.end - start;
  }
  return [...tokens, ...signs(position, text.length - 1)];
}

function expression(tokens: readonly Token[]): Code {
  const [first, second] = tokens;
  if (typeof first === 'object' && second === '=') return first.make('pair', first.text, [expression(tokens.slice(2))]);
  for (const signs of LOOSEST_FIRST) {
    const isInfix = (token: Token, index: number) =>
      typeof token === 'string' && signs.test(token) && typeof tokens[index - 1] === 'object';
    const index = tokens.findLastIndex(isInfix);
    const sign = tokens[index];
    if (typeof sign !== 'string') continue;
    return code('operation', sign, [expression(tokens.slice(0, index)), expression(tokens.slice(index + 1))]);
  }
  if (first === '_' || (first === '.' && tokens.length === 2)) return code('name', '_');
  if (first === '!' || first === '-') return code('operation', first, [expression(tokens.slice(1))]);
  return tokens.reduce<Code>((left, token) => (typeof token === 'string' ? left : extend(left, token)), NOTHING);
}

function extend(left: Code, token: Syntax): Code {
  if (token.type !== 'token_tree') return left === NOTHING ? token.lower() : token.make('member', token.text, [left]);
  const items = argumentsOf(token);
  if (left !== NOTHING && left.name !== 'vec') return code('call', '', [left, ...items], left.offset);
  return (token.text.startsWith('(') && items.length === 1 && items[0]) || token.make('list', '', items);
}
