import { type Code, code, NOTHING, part } from './code.ts';

/** A larger value stays behind its name, so that resolved code can't grow without bound. */
const MAX_INLINED_SIZE = 80;

/** An empty list in a variable, which may be filled later. */
export const UNFILLED = code('list');

/** What names stand for at one point of a walk. */
export class Scope {
  readonly #values = new Map<string, Code>();
  readonly #parent: Scope | undefined;

  constructor(parent?: Scope) {
    this.#parent = parent;
  }

  /** Undefined if nothing in the file declares the name, and `NOTHING` if its value is not known. */
  lookup(name: string): Code | undefined {
    return this.#values.get(name) ?? this.#parent?.lookup(name);
  }

  /** The scope that declares a name. */
  ownerOf(name: string): Scope | undefined {
    return this.#values.has(name) ? this : this.#parent?.ownerOf(name);
  }

  set(name: string, value: Code): void {
    this.#values.set(name, value);
  }

  /** Binds the names in a pattern to the matching pieces of a resolved value. */
  declare(target: Code, value: Code): void {
    if (target.kind === 'name') return this.set(target.name, value);
    if (target.kind === 'member') return;
    target.parts.forEach((item, index) => {
      const key = item.kind === 'pair' ? item.name : String(index);
      const piece = value === NOTHING ? NOTHING : code('member', key, [value]);
      this.declare(item.kind === 'pair' ? part(item, 0) : item, piece);
    });
  }

  /** A branch or callback may or may not run, so what it assigns is no longer known outside it. */
  assign(target: Code, value: Code): void {
    for (const { kind, name } of target.kind === 'list' ? target.parts : [target]) {
      if (kind === 'name') this.ownerOf(name)?.set(name, NOTHING);
    }
    this.declare(target, value);
  }

  /** The value of a name, however large; any other code as it is. */
  follow(node: Code): Code {
    const value = node.kind === 'name' || isOwnMember(node) ? this.lookup(node.name) : undefined;
    return value && value !== NOTHING ? value : node;
  }

  /** Code with its variables replaced by their values. */
  resolve(node: Code): Code {
    if (node.kind === 'name') {
      const value = this.follow(node);
      return isInlined(value) ? value : node;
    }
    if (node.kind === 'function' || node.parts.length === 0) return node;
    const parts = node.parts.map((each) => this.resolve(each));
    return code(node.kind, node.name, parts, node.offset);
  }
}

export function isOwnMember(node: Code): boolean {
  return node.kind === 'member' && /^(self|this|cls|s|suite)$/.test(part(node, 0).name);
}

function isInlined(value: Code): boolean {
  return value.size <= MAX_INLINED_SIZE && value !== UNFILLED && !/^(function|import|group)$/.test(value.kind);
}
