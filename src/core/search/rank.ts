import type { IndexedFile } from '../store/index/files.ts';
import { byPath, type ScorePart } from './hit.ts';
import type { Penalty } from './roles.ts';
import type { Signal } from './signals/scores.ts';

/** What a signal's full strength is worth: for a few words, and for a report. docs/search.md explains each. */
const WEIGHTS = {
  chunks: {
    keywords: [1.5, 2.2],
    phrases: [0.5, 0],
    exact: [2, 0.6],
    message: [2, 2],
    frame: [6, 3.7],
    definition: [1.5, 2.5],
    called: [0, 1.7],
    length: [0, 1.5],
    fusion: [0.8, 0.8],
    similarity: [1, 1],
  },
  files: { file: [2, 2], support: [0.3, 1.4], path: [1, 1], named: [2, 2.8], defines: [0, 1.2], history: [2, 1.4] },
} as const;

/** Each further chunk of a file keeps this much of what the one before would, so that no file fills the page. */
const REPEAT_SHARE = [0.8, 0.93] as const;

/** A report's words seldom say which part of a file is at fault, so its chunks share the file's points more evenly. */
const SHARE_POWER = [1, 1 / 3] as const;

export interface Signals {
  /** Every candidate chunk, and its file. */
  fileOf: Map<number, number>;
  chunks: Partial<Record<keyof typeof WEIGHTS.chunks, Signal>>;
  files: Partial<Record<keyof typeof WEIGHTS.files, Signal>>;
  /** By file, the subject of the commit that is most like the query. */
  subjects: Map<number, string>;
}

export interface Ranked {
  chunk: number;
  score: number;
  reasons: ScorePart[];
}

export interface RankOptions {
  isReport: boolean;
  /** The files that may be in the result. */
  allowed: readonly IndexedFile[];
  penaltyOf: (file: IndexedFile) => Penalty | undefined;
  limit: number;
  perFile: number;
}

/** Orders the candidates: a chunk's own signals, plus its file's, less what its role and its file's better chunks cost. */
export function rank(signals: Signals, { isReport, allowed, penaltyOf, limit, perFile }: RankOptions): Ranked[] {
  const kind = isReport ? 1 : 0;
  const ofChunk = weighted(signals.chunks, WEIGHTS.chunks, kind);
  const ofFile = weighted(signals.files, WEIGHTS.files, kind);
  const byFile = new Map<number, { chunk: number; own: number }[]>(allowed.map(({ id }) => [id, []]));
  signals.fileOf.forEach((file, chunk) => byFile.get(file)?.push({ chunk, own: ofChunk.total(chunk) }));

  const files = allowed.flatMap((indexed) => {
    const { id: file, path } = indexed;
    const chunks = byFile.get(file) ?? [];
    if (chunks.length === 0) return [];
    const best = chunks.reduce((most, { own }) => Math.max(most, own), 0);
    const [merit, role] = [ofFile.total(file), penaltyOf(indexed)];
    return [{ file, path, chunks, best, merit, role, score: (best + merit) * (role?.share ?? 1) }];
  });

  const candidates = top(files, limit).flatMap(({ file, path, chunks, best, merit, role }) => {
    chunks.sort((a, b) => b.own - a.own || a.chunk - b.chunk);
    return chunks.slice(0, perFile).map(({ chunk, own }, place) => {
      // A file's merits go in full to its best chunk, and to the others as far as they match too.
      const share = best > 0 ? (own / best) ** SHARE_POWER[kind] : 1;
      const earned = own + share * merit;
      const kept = earned * (role?.share ?? 1);
      return { chunk, file, path, role, share, earned, kept, score: kept * REPEAT_SHARE[kind] ** place };
    });
  });

  return top(candidates, limit).map(({ chunk, file, role, share, earned, kept, score }) => {
    const reasons: ScorePart[] = [
      ...ofChunk.parts(chunk),
      ...ofFile.parts(file).map(({ signal, points }) => ({
        signal,
        points: points * share,
        detail: signal === 'history' ? signals.subjects.get(file) : undefined,
      })),
      { signal: 'role', points: kept - earned, detail: role?.name },
      { signal: 'repeat', points: score - kept },
    ];
    return { chunk, score, reasons: reasons.filter(({ points }) => points !== 0) };
  });
}

function top<T extends { score: number; path: string }>(items: T[], limit: number): T[] {
  return items.sort((a, b) => b.score - a.score || byPath(a.path, b.path)).slice(0, limit);
}

function weighted(signals: Record<string, Signal>, weights: Record<string, readonly [number, number]>, kind: 0 | 1) {
  const terms = Object.entries(signals).map(([signal, strength]) => ({
    signal,
    strength,
    weight: weights[signal]?.[kind] ?? 0,
  }));
  return {
    total: (id: number) => terms.reduce((sum, { strength, weight }) => sum + weight * strength(id), 0),
    parts: (id: number) => terms.map(({ signal, strength, weight }) => ({ signal, points: weight * strength(id) })),
  };
}
