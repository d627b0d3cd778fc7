/** What each kind keeps in `name` and `parts`. */
export type Kind =
  | 'name' //       name
  | 'literal' //    a number, true, false, null, or a string after one "
  | 'member' //     name, [object]; or no name, [object, index]
  | 'call' //       [callee, ...arguments]
  | 'list' //       [...items], for arrays, tuples, maps and records
  | 'pair' //       key, [value]
  | 'operation' //  operator, [...operands]
  | 'function' //   name, [parameters, body]
  | 'group' //      name of a class or module, [bases, body]
  | 'import' //     dotted name of what is imported, [source]
  | 'declare' //    [target, value]
  | 'assign' //     [target, value]
  | 'branch' //     [condition, then, else]
  | 'loop' //       [variable, collection, body]
  | 'try' //        [body, ...handlers and what follows]
  | 'handler' //    the types caught, or "finally", [body]
  | 'jump' //       return, break, continue or throw, [value]
  | 'block' //      [...statements]
  | 'definition' // name of a type, field or constant, [...children]
  | 'other'; //     [...children]

/** A syntax tree in the terms that all the languages share, without comments, types or layout. */
export interface Code {
  readonly kind: Kind;
  readonly name: string;
  readonly parts: readonly Code[];
  /** Where it starts in its file's text. */
  readonly offset: number;
  /** The number of nodes in it. */
  readonly size: number;
  /** Decorators, annotations, attributes and modifiers. */
  readonly marks?: readonly Code[];
}

export function code(kind: Kind, name = '', parts: readonly Code[] = [], offset = 0): Code {
  let size = 1;
  for (const each of parts) size += each.size;
  return { kind, name, parts, offset, size };
}

export const NOTHING = code('other');

export function part({ parts }: Code, index: number): Code {
  return parts.at(index) ?? NOTHING;
}

export function not(condition: Code): Code {
  return code('operation', '!', [condition], condition.offset);
}

export function isBinding({ kind }: Code): boolean {
  return kind === 'declare' || kind === 'assign';
}

export function stringOf({ kind, name }: Code): string | undefined {
  return kind === 'literal' && name.startsWith('"') ? name.slice(1) : undefined;
}

/** Every node in `root` that passes `test`, outermost first. */
export function findAll(root: Code, test: (node: Code) => boolean, found: Code[] = []): Code[] {
  if (test(root)) found.push(root);
  for (const each of root.marks ?? []) findAll(each, test, found);
  for (const each of root.parts) findAll(each, test, found);
  return found;
}

export function contains(root: Code, test: (node: Code) => boolean): boolean {
  return test(root) || root.parts.some((each) => contains(each, test));
}

/** The names and literals in some code, by which two pieces are found to be alike. */
export function wordsOf(...roots: Code[]): Set<string> {
  const isWord = ({ kind, name }: Code) => name !== '' && WORD_KINDS.has(kind);
  return new Set(roots.flatMap((root) => findAll(root, isWord)).map(({ name }) => name));
}

const WORD_KINDS = new Set<Kind>(['name', 'literal', 'member', 'pair']);

/** Text that is the same for code that differs only in layout, quotes, comments or types. */
export function render(node: Code): string {
  if (node.size < MIN_CACHED_SIZE) return textOf(node);
  const text = texts.get(node) ?? textOf(node);
  texts.set(node, text);
  return text;
}

const MIN_CACHED_SIZE = 6;
const texts = new WeakMap<Code, string>();

function textOf(node: Code): string {
  const { kind, name } = node;
  if (kind === 'literal' && name.startsWith('"')) return `${name}"`;
  if (node.parts.length === 0) return kind === 'list' ? '[]' : name;
  const [first, ...rest] = node.parts.map(render);
  if (kind === 'call') return `${first}(${rest.join(', ')})`;
  if (kind === 'member') return name ? `${first}.${name}` : `${first}[${rest.join(':')}]`;
  if (kind === 'pair') return `${name}: ${first}`;
  if (kind === 'operation') return rest.length > 0 ? `(${[first, ...rest].join(` ${name} `)})` : `${name}${first}`;
  return `${kind === 'list' ? '' : name}[${[first, ...rest].join(', ')}]`;
}
