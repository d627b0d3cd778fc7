import { posix } from 'node:path';
import type { Database } from '../store/database.ts';
import {
  callsOf,
  chunksById,
  chunksCalling,
  chunksNamed,
  chunksOfFile,
  type StoredChunk,
} from '../store/index/chunks.ts';
import { importsOf } from '../store/index/files.ts';
import { mayImport } from './imports.ts';
import { roleOf } from './roles.ts';

// A name that is defined in more files than this, none of them near, says nothing about which is meant.
const MAX_FAR_NAMESAKES = 2;

const MAX_RELATED = 5;

// Code in these languages calls code in the other.
const KIN: Record<string, string> = {
  tsx: 'javascript',
  typescript: 'javascript',
  cpp: 'c',
  objc: 'c',
  kotlin: 'java',
  scala: 'java',
};

export interface Related extends StoredChunk {
  relation: 'parent' | 'caller' | 'callee';
}

/** The calls between chunks. They are stored by name and resolved here, so an edit never leaves a stale edge. */
export class CallGraph {
  private readonly definitions = new Map<string, StoredChunk[]>();
  private readonly resolved = new Map<string, StoredChunk[]>();

  constructor(private readonly index: Database) {}

  /** The definitions of `name`, `Owner.name` or `path:name`. */
  find(reference: string): StoredChunk[] {
    const whole = this.named(reference);
    const [, qualifier, name] = /^(.+?)(?:::|->|[.#:])([^.#:>]+)$/.exec(reference) ?? [];
    if (whole.length > 0 || !qualifier || !name) return whole;
    return this.named(name).filter((chunk) => {
      const owners = [
        this.parentOf(chunk)?.name,
        posix.parse(chunk.path).name,
        posix.basename(posix.dirname(chunk.path)),
      ];
      return `/${chunk.path}`.endsWith(`/${qualifier}`) || owners.includes(qualifier.split(/::|\./).at(-1));
    });
  }

  /** The chunks that call what `reference` names. A plain name need not be defined in the project. */
  callersOfName(reference: string): StoredChunk[] {
    const calling = chunksCalling(this.index, reference);
    return calling.length > 0 ? calling : unique(this.find(reference).flatMap((chunk) => this.callers(chunk)));
  }

  /** The definitions that `reference` calls. A class calls what its methods do. */
  calleesOfName(reference: string): StoredChunk[] {
    const members = this.find(reference).flatMap((chunk) => this.withMembers(chunk));
    return unique(members.flatMap((chunk) => this.callees(chunk)));
  }

  /** A chunk's parent, and a few of its callers and callees, the product's own code first. */
  around(chunk: StoredChunk): Related[] {
    const few = (relation: Related['relation'], chunks: StoredChunk[]) =>
      chunks
        .filter(({ id }) => id !== chunk.id)
        .sort((a, b) => Number(roleOf(a.path) !== 'source') - Number(roleOf(b.path) !== 'source'))
        .slice(0, MAX_RELATED)
        .map((each) => ({ ...each, relation }));
    const parent = this.parentOf(chunk);
    return [
      ...few('parent', parent ? [parent] : []),
      ...few('caller', this.callers(chunk)),
      ...few('callee', this.callees(chunk)),
    ];
  }

  private callers({ id, name }: StoredChunk): StoredChunk[] {
    if (!name) return [];
    return chunksCalling(this.index, name).filter((caller) =>
      this.resolve(caller, name).some((each) => each.id === id),
    );
  }

  private callees(chunk: StoredChunk): StoredChunk[] {
    return callsOf(this.index, chunk.id).flatMap((name) => this.resolve(chunk, name));
  }

  private parentOf({ parent }: StoredChunk): StoredChunk | undefined {
    return parent === null ? undefined : chunksById(this.index, [parent])[0];
  }

  private withMembers(chunk: StoredChunk): StoredChunk[] {
    const family = new Map([[chunk.id, chunk]]);
    for (const each of chunksOfFile(this.index, chunk.path)) {
      if (each.parent !== null && family.has(each.parent)) family.set(each.id, each);
    }
    return [...family.values()];
  }

  private named(name: string): StoredChunk[] {
    const chunks = this.definitions.get(name) ?? chunksNamed(this.index, name);
    this.definitions.set(name, chunks);
    return chunks;
  }

  /** What a call of `name` in `caller` most likely means: the nearest definitions, and a member of its own class first. */
  private resolve(caller: StoredChunk, name: string): StoredChunk[] {
    const key = `${caller.path}\0${name}`;
    const nearest = this.resolved.get(key) ?? this.nearest(caller, name);
    this.resolved.set(key, nearest);
    const siblings = nearest.filter(({ parent }) => parent !== null && parent === caller.parent);
    return siblings.length > 0 ? siblings : nearest;
  }

  private nearest({ path: from, language }: StoredChunk, name: string): StoredChunk[] {
    const kin = this.named(name).filter(
      (chunk) => (KIN[chunk.language] ?? chunk.language) === (KIN[language] ?? language),
    );
    const imports = kin.length > 0 ? importsOf(this.index, from) : [];
    const isReachable = (path: string) => roleOf(path) !== 'test' || roleOf(from) === 'test';
    const circles: ((path: string) => boolean)[] = [
      (path) => path === from,
      (path) => imports.some((specifier) => mayImport(from, specifier, path)),
      (path) => posix.dirname(path) === posix.dirname(from) && isReachable(path),
    ];
    for (const isInside of circles) {
      const inside = kin.filter(({ path }) => isInside(path));
      if (inside.length > 0) return inside;
    }
    const far = kin.filter(({ path }) => isReachable(path));
    return new Set(far.map(({ path }) => path)).size <= MAX_FAR_NAMESAKES ? far : [];
  }
}

function unique(chunks: StoredChunk[]): StoredChunk[] {
  return [...new Map(chunks.map((chunk) => [chunk.id, chunk])).values()];
}
