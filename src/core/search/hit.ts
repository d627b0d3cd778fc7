import type { StoredChunk } from '../store/index/chunks.ts';

/** One part of a score. The parts add up to it. */
export interface ScorePart {
  signal: string;
  points: number;
  detail?: string;
}

export interface Related extends StoredChunk {
  relation: 'parent' | 'caller' | 'callee';
}

/** Its `path` is from the project's root. */
export interface Hit extends StoredChunk {
  score: number;
  /** The lines that matched, the best first. There is always one. A caller has each of its calls here, in order. */
  lines: number[];
  reasons?: ScorePart[];
  related?: Related[];
}

/** Ids depend on the order in which files were indexed, so ties go by path. */
export function byPath(left: string, right: string): number {
  return Number(left > right) - Number(left < right);
}

export function labelOf({ path, startLine, endLine, kind, name }: StoredChunk): string {
  return `${path}:${startLine}-${endLine}${name ? ` (${kind} ${name})` : ''}`;
}

export function lineOf({ content, startLine }: StoredChunk, number: number): string {
  return content.split('\n')[number - startLine] ?? '';
}

/** At most `room` lines of a hit, around the one that matched. An ellipsis stands for the rest. */
export function excerptOf(hit: Hit, room: number): string {
  const lines = hit.content.split('\n');
  const matched = (hit.lines[0] ?? hit.headLine) - hit.startLine;
  const first = Math.max(0, Math.min(matched - Math.floor(room / 2), lines.length - room));
  const head = hit.startLine + first > hit.headLine ? [lineOf(hit, hit.headLine)] : [];
  return [
    ...head,
    ...(first > 0 ? ['…'] : []),
    ...lines.slice(first, first + room),
    ...(first + room < lines.length ? ['…'] : []),
  ].join('\n');
}
