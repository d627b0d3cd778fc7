import type { StoredChunk } from '../store/index/chunks.ts';
import type { Related } from './call-graph.ts';
import type { Reason } from './rank.ts';

/** Its `path` is from the project's root. */
export interface Hit extends StoredChunk {
  score: number;
  reasons?: Reason[];
  related?: Related[];
}
