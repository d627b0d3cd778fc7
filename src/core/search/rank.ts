import type { IndexedFile } from '../store/index/files.ts';
import type { Role } from './roles.ts';
import { Scores } from './scores.ts';

/** What a signal's full strength is worth. docs/search.md shows what each adds. */
export const WEIGHTS = {
  chunks: { keywords: 2, phrases: 1, exact: 2, definition: 0.5, fusion: 2, similarity: 1 },
  files: { file: 2.5, folder: 1, name: 1, history: 1.5, activity: 0.4 },
};

/** What is left of the score of a test, a document or the like, unless the query asks for one. */
const UNWANTED_SHARE = 0.5;

/** Each further chunk of a file keeps this much of what the one before would, so that no file fills the page. */
const REPEAT_SHARE = 0.8;

export interface Evidence {
  /** Every candidate chunk, and its file. */
  fileOf: Map<number, number>;
  chunks: Partial<Record<keyof typeof WEIGHTS.chunks, Scores>>;
  files: Partial<Record<keyof typeof WEIGHTS.files, Scores>>;
  subjects: Map<number, { subject: string }>;
}

/** One part of a score. The parts add up to it. */
export interface Reason {
  signal: string;
  points: number;
  detail?: string;
}

export interface Ranked {
  chunk: number;
  score: number;
  reasons: Reason[];
}

export interface RankOptions {
  /** The files that may be in the result. */
  allowed: readonly IndexedFile[];
  unwanted: (path: string) => Role | undefined;
  limit: number;
  perFile: number;
}

/** Orders the candidates: a chunk's own signals, plus its file's, less what its role and its file's better chunks cost. */
export function rank(
  evidence: Evidence,
  { allowed, unwanted, limit, perFile }: RankOptions,
  weights = WEIGHTS,
): Ranked[] {
  const own = sum(evidence.chunks, weights.chunks);
  const ofFile = sum(evidence.files, weights.files);
  const byFile = new Map<number, number[]>();
  for (const [chunk, file] of evidence.fileOf) {
    if (!byFile.has(file)) byFile.set(file, []);
    byFile.get(file)?.push(chunk);
  }

  const candidates = allowed.flatMap(({ id: file, path }) => {
    const chunks = byFile.get(file)?.sort((a, b) => own.of(b) - own.of(a) || a - b) ?? [];
    const role = chunks.length > 0 ? unwanted(path) : undefined;
    const best = own.of(chunks[0] ?? 0);
    return chunks.slice(0, Math.min(perFile, limit)).map((chunk, place) => {
      // A file's merits go in full to its best chunk, and to the others as far as they match too.
      const share = best > 0 ? own.of(chunk) / best : 1;
      const earned = own.of(chunk) + share * ofFile.of(file);
      const kept = role ? earned * UNWANTED_SHARE : earned;
      return { chunk, file, path, role, place, share, earned, kept, score: kept * REPEAT_SHARE ** place };
    });
  });

  // Ids depend on the order in which files were indexed, so ties go by path.
  candidates.sort(
    (a, b) => b.score - a.score || Number(a.path > b.path) - Number(a.path < b.path) || a.place - b.place,
  );
  return candidates.slice(0, limit).map(({ chunk, file, role, share, earned, kept, score }) => {
    const subject = evidence.subjects.get(file)?.subject;
    const reasons: Reason[] = [
      ...parts(evidence.chunks, weights.chunks, chunk),
      ...parts(evidence.files, weights.files, file).map(({ signal, points }) => ({
        signal,
        points: points * share,
        detail: signal === 'history' ? subject : undefined,
      })),
      { signal: 'role', points: kept - earned, detail: role },
      { signal: 'repeat', points: score - kept },
    ];
    return { chunk, score, reasons: reasons.filter(({ points }) => points !== 0) };
  });
}

function sum(signals: Record<string, Scores>, weights: Record<string, number>): Scores {
  const total = new Scores();
  for (const [signal, scores] of Object.entries(signals)) {
    for (const [id, strength] of scores) total.add(id, strength * (weights[signal] ?? 0));
  }
  return total;
}

function parts(signals: Record<string, Scores>, weights: Record<string, number>, id: number): Reason[] {
  return Object.entries(signals).map(([signal, scores]) => ({
    signal,
    points: scores.of(id) * (weights[signal] ?? 0),
  }));
}
