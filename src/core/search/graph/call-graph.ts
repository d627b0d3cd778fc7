import { posix } from 'node:path';
import type { ChunkHead } from '../../store/index/outline.ts';
import { type StoredUse, type Use, usesIn, usesOf } from '../../store/index/uses.ts';
import type { Corpus } from '../corpus.ts';
import { Imports } from './imports.ts';

// A name that is defined in more files than this, none of them near, says nothing about which is meant.
const MAX_FAR_NAMESAKES = 2;

// Code in these languages calls code in the other.
const KIN: Record<string, string> = {
  tsx: 'javascript',
  typescript: 'javascript',
  svelte: 'javascript',
  vue: 'javascript',
  cpp: 'c',
  objc: 'c',
  kotlin: 'java',
  scala: 'java',
};

/** A value with the name of any other kind of definition is data. */
const CALLABLE = new Set(['function', 'method', 'class', 'component']);

/** A chunk that calls something or passes it on, and the lines on which it does. */
export interface Caller {
  chunk: ChunkHead;
  lines: number[];
}

/** The calls between chunks. They are stored by name and resolved here, so an edit never leaves a stale edge. */
export class CallGraph {
  readonly imports: Imports;
  private readonly resolved = new Map<string, ChunkHead[]>();

  constructor(private readonly corpus: Corpus) {
    this.imports = new Imports(corpus);
  }

  /** The definitions of `name`, `Owner.name` or `path:name`. */
  find(reference: string): ChunkHead[] {
    const whole = this.named(reference);
    const [, qualifier, name] = /^(.+?)(?:::|->|[.#:])([^.#:>]+)$/.exec(reference) ?? [];
    if (whole.length > 0 || !qualifier || !name) return whole;
    return this.named(name).filter((chunk) => {
      const path = this.corpus.pathOf(chunk.file);
      const owners = [this.corpus.parentOf(chunk)?.name, posix.parse(path).name, posix.basename(posix.dirname(path))];
      return `/${path}`.endsWith(`/${qualifier}`) || owners.includes(qualifier.split(/::|\./).at(-1));
    });
  }

  /** What calls or passes on that which `reference` names. A plain name need not be defined in the project. */
  callersOfName(reference: string): Caller[] {
    const uses = usesOf(this.corpus.index, reference);
    if (uses.length > 0) return this.callersAmong(uses, () => true);
    const meant = this.find(reference);
    return this.callersOf(meant[0]?.name ?? '', meant);
  }

  /** What calls or passes on one of `definitions`, which all have this name. */
  callersOf(name: string, definitions: readonly ChunkHead[]): Caller[] {
    const ids = new Set(definitions.map(({ id }) => id));
    return this.callersAmong(usesOf(this.corpus.index, name), (meant) => meant.some(({ id }) => ids.has(id)));
  }

  /** For each of `callers`, the definitions that its own text calls or passes on. */
  calleesOf(callers: readonly ChunkHead[]): ChunkHead[][] {
    const ids = callers.map(({ id }) => id);
    const uses = usesIn(this.corpus.index, ids);
    this.corpus.readDefinitions(uses.map(({ name }) => name));
    return callers.map((caller) => uses.flatMap((use) => (use.chunk === caller.id ? this.meaning(caller, use) : [])));
  }

  /** A definition with all that lies inside it: its members, and its further pieces. */
  withMembers(chunk: ChunkHead): ChunkHead[] {
    const family = new Map([[chunk.id, chunk]]);
    for (const each of this.corpus.chunksOf(chunk.file)) {
      if (each.parent !== null && family.has(each.parent)) family.set(each.id, each);
    }
    return [...family.values()];
  }

  private callersAmong(uses: readonly StoredUse[], isWanted: (meant: ChunkHead[]) => boolean): Caller[] {
    const chunks = new Map(this.corpus.chunks(uses.map(({ chunk }) => chunk)).map((chunk) => [chunk.id, chunk]));
    return uses.flatMap((use) => {
      const chunk = chunks.get(use.chunk);
      if (!chunk || !isWanted(this.meaning(chunk, use))) return [];
      const passed = this.meaning(chunk, { ...use, called: [] }).length > 0 ? use.passed : [];
      const lines = [...new Set([...use.called, ...passed])].sort((a, b) => a - b);
      return lines.length > 0 ? [{ chunk, lines }] : [];
    });
  }

  /** The definitions that a use most likely means: the nearest, and a member of the caller's own class first. */
  private meaning(caller: ChunkHead, { name, called }: Use): ChunkHead[] {
    const isCall = called.length > 0;
    const key = `${caller.file} ${isCall} ${name}`;
    const nearest = this.resolved.get(key) ?? this.nearest(caller.file, name, isCall);
    this.resolved.set(key, nearest);
    const siblings = nearest.filter(({ parent }) => parent !== null && parent === caller.parent);
    return siblings.length > 0 ? siblings : nearest;
  }

  private nearest(from: number, name: string, isCall: boolean): ChunkHead[] {
    const { corpus } = this;
    const kin = this.named(name).filter(
      ({ file, kind }) => (isCall || CALLABLE.has(kind)) && this.familyOf(file) === this.familyOf(from),
    );
    if (kin.length === 0) return [];
    const folder = posix.dirname(corpus.pathOf(from));
    const isReachable = (file: number) => corpus.roleOf(file) !== 'test' || corpus.roleOf(from) === 'test';
    const circles: ((file: number) => boolean)[] = [
      (file) => file === from,
      (file) => this.imports.of(from).has(file),
      (file) => posix.dirname(corpus.pathOf(file)) === folder && isReachable(file),
    ];
    for (const isInside of circles) {
      const inside = kin.filter(({ file }) => isInside(file));
      if (inside.length > 0) return inside;
    }
    // A value that has the name of some distant method is more likely a field.
    const far = kin.filter(({ file, kind }) => isReachable(file) && (isCall || kind !== 'method'));
    return new Set(far.map(({ file }) => file)).size <= MAX_FAR_NAMESAKES ? far : [];
  }

  private named(name: string): ChunkHead[] {
    return this.corpus.definitionsOf(name).filter((chunk) => chunk.name === name);
  }

  private familyOf(file: number): string {
    const language = this.corpus.files.get(file)?.language ?? '';
    return KIN[language] ?? language;
  }
}
