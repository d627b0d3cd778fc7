const MAX_NAME = 160;

/** A name, title or path as it is written, without its quotes and on one line. */
export function literalName(text: string): string {
  const bare = /^(?:["'`].*["'`]|<.*>)$/s.test(text) ? text.slice(1, -1) : text;
  return bare.slice(0, MAX_NAME).replace(/\s+/g, ' ').trim();
}

const TYPE_ARGUMENTS = /<[^<>()]*>/g;
const OPERATOR = /\boperator\b\s*(?:\(\)|[^(]+)/;
/** Where a name's parameters, type parameters or supertype begin. A bracket before `*` only groups, as in C. */
const AFTER_NAME = /\((?![*^])|[<{]| when /;
const IDENTIFIERS = /~?[\p{L}_$][\p{L}\p{N}_$]*[!?]?/gu;

/** The name that a declarator or a qualified name ends in: `count` for `*shop::Cart<T>::count(int limit)`. */
export function declaredName(text: string): string {
  const start = text.slice(0, 2 * MAX_NAME);
  const operator = OPERATOR.exec(start)?.[0];
  if (operator && start.includes('(')) return literalName(operator);
  const [qualified = ''] = start.replace(TYPE_ARGUMENTS, '').split(AFTER_NAME, 1);
  return qualified.match(IDENTIFIERS)?.at(-1) ?? '';
}

/** Some grammars have no node for an import's path, only one for the whole statement. */
export function importedPath(text: string): string {
  return literalName(text.replace(/^import\s+/, '').replace(/\.[{*_][^.]*$/, ''));
}
