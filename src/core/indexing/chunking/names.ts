import { oneLine } from '../../text/printable.ts';

export const MAX_NAME = 160;

/** A name, title or path as it is written, without its quotes and on one line. */
export function literalName(text: string): string {
  return oneLine(/^(["'`]).*\1$/s.test(text) ? text.slice(1, -1) : text, MAX_NAME);
}

const TYPE_ARGUMENTS = /<(?:[^<>()]|<[^<>()]*>)*>/g;
const OPERATOR = /\boperator\b\s*(?:\(\)|[^(]+)/;
/** Where a name's parameters, type parameters or supertype begin. In C, a bracket that is first or before `*` only groups. */
const AFTER_NAME = /(?<!^)\((?![*^])|[<{]| when /;
const IDENTIFIERS = /~?[\p{L}_$][\p{L}\p{N}_$]*[!?]?/gu;

/** The name that a declarator or a qualified name ends in: `count` for `*shop::Cart<T>::count(int limit)`. */
export function declaredName(text: string): string {
  const start = text.slice(0, 2 * MAX_NAME);
  const operator = OPERATOR.exec(start)?.[0];
  if (operator && start.includes('(')) return literalName(operator);
  const [qualified = ''] = start.replace(TYPE_ARGUMENTS, '').split(AFTER_NAME, 1);
  return qualified.match(IDENTIFIERS)?.at(-1) ?? '';
}

/** Scala's grammar has no node for an import's path, only one for the whole statement. */
export function importedPath(text: string): string {
  const statement = /^import\s+([\w.]*\w)/.exec(text);
  const systemHeader = /^<(.*)>$/.exec(text);
  return literalName(statement?.[1] ?? systemHeader?.[1] ?? text);
}
