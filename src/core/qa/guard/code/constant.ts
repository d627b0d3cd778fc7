import { type Code, contains, NOTHING, part, render, stringOf } from './code.ts';

type Value = string | number | boolean | null;

const KEYWORDS: Record<string, Value> = { true: true, false: false, null: null };
const CONVERSIONS = /^(Boolean|bool|Boolean\.valueOf|(std\.)?(hint\.)?black_box)$/;
const SIZE = /(^|\.)(len|length|size|count)(\(.*\))?$/;

const ARITHMETIC: Record<string, (left: number, right: number) => Value> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '<': (left, right) => left < right,
  '>': (left, right) => left > right,
  '<=': (left, right) => left <= right,
  '>=': (left, right) => left >= right,
};

/** The value of resolved code, if it is the same whatever the program does. */
export function constantOf(node: Code): Value | undefined {
  const { kind, name, parts } = node;
  if (kind === 'literal') return stringOf(node) ?? (name in KEYWORDS ? KEYWORDS[name] : parseNumber(name));
  if (kind === 'call' && parts.length === 2 && CONVERSIONS.test(render(part(node, 0)))) return truthOf(part(node, 1));
  if (kind === 'call' && node.size === 3 && render(node) === 'all([])') return true;
  if (kind !== 'operation') return undefined;
  return parts.length === 1 ? unary(name, part(node, 0)) : binary(name, part(node, 0), part(node, 1));
}

export function truthOf(node: Code): boolean | undefined {
  const { kind, name, parts } = node;
  if (kind === 'function' || (kind === 'other' && name === 'generator')) return true;
  if (kind === 'list' && parts.length > 0) return true;
  const value = constantOf(node);
  return value === undefined ? undefined : Boolean(value);
}

/** The number that resolved code, or an option such as `delta=0.1`, stands for; else NaN. */
export function numberOf(node: Code = NOTHING): number {
  const value = constantOf(node.kind === 'pair' ? part(node, 0) : node);
  return typeof value === 'number' ? value : Number.NaN;
}

/** Whether no variable or call has a say in some resolved code. */
export function isFixed(node: Code): boolean {
  return constantOf(node) !== undefined || !contains(node, ({ kind }) => !/^(literal|list|pair|operation)$/.test(kind));
}

function parseNumber(text: string): number | undefined {
  const value = Number(text.replace(/_|(?<=\d)([uif]\d+|usize|[nLfd])$/g, ''));
  return Number.isNaN(value) ? undefined : value;
}

function unary(operator: string, operand: Code): Value | undefined {
  if (operator === '!') {
    const truth = truthOf(operand);
    return truth === undefined ? undefined : !truth;
  }
  const value = constantOf(operand);
  return operator === '-' && typeof value === 'number' ? -value : undefined;
}

function binary(operator: string, left: Code, right: Code): Value | undefined {
  if (operator === '&&' || operator === '||') {
    const decisive = operator === '||';
    const truths = [truthOf(left), truthOf(right)];
    if (truths.includes(decisive) || areOpposite(left, right)) return decisive;
    return truths.includes(undefined) ? undefined : !decisive;
  }
  const [a, b] = [constantOf(left), constantOf(right)];
  if (a === undefined || b === undefined) {
    if (operator === '*' && (a === 0 || b === 0)) return 0;
    if (b === 0 && /^(>=|<)$/.test(operator) && SIZE.test(render(left))) return operator === '>=';
    const isReflexive = /^[=!<>]=$|^[<>]$/.test(operator) && left.size === right.size && render(left) === render(right);
    return isReflexive && !contains(left, ({ kind }) => kind === 'call') ? /^[=<>]=$/.test(operator) : undefined;
  }
  if (operator === '==' || operator === '!=') return (a === b) === (operator === '==');
  if (typeof a === 'number' && typeof b === 'number') return ARITHMETIC[operator]?.(a, b);
  return operator === '+' ? `${a}${b}` : undefined;
}

function areOpposite(left: Code, right: Code): boolean {
  const [a, b] = [render(left), render(right)];
  return a === `!${b}` || b === `!${a}` || (a !== b && a.replace(' != ', ' == ') === b.replace(' != ', ' == '));
}
