import type { Database } from '../store/database.ts';
import { chunksById } from '../store/index/chunks.ts';
import { nearestChunks } from '../store/index/vectors.ts';
import { Corpus } from './corpus.ts';
import type { FileSelector } from './filter.ts';
import { CallGraph } from './graph/call-graph.ts';
import { relatedTo } from './graph/related.ts';
import type { Hit } from './hit.ts';
import { matchingLines } from './lines.ts';
import { formLine } from './query/passages.ts';
import { parseQuery } from './query/query.ts';
import { rank } from './rank.ts';
import { absentNames, type Remarks } from './remarks.ts';
import { penalties } from './roles.ts';
import { framesOf } from './signals/frames.ts';
import { FUSION_DEPTH } from './signals/fusion.ts';
import { gatherSignals, similaritySignals } from './signals/gather.ts';
import { soleDefiners } from './signals/names.ts';

export interface Lookup extends Remarks {
  text: string;
  /** Code that a model wrote to answer it, or nothing. */
  imagined: string;
  vectors: Float32Array[];
  /** How far the vectors count. */
  meaning: 'alone' | 'beside keywords' | 'last resort';
  select: FileSelector;
  limit: number;
  perFile?: number;
  expand?: boolean;
}

/** Reads the query, and ranks what the index holds against it. */
export function findHits(index: Database, lookup: Lookup): Hit[] {
  const { limit, meaning } = lookup;
  const corpus = new Corpus(index);
  const graph = new CallGraph(corpus);
  const query = parseQuery(lookup.text, { imagined: lookup.imagined, formLines: () => formLinesOf(corpus) });
  const frames = framesOf(corpus, query);
  const allowed = lookup.select([...corpus.files.values()]);
  const within = allowed.length < corpus.files.size ? allowed.map(({ id }) => id) : undefined;
  const neighbours = lookup.vectors.map((vector) =>
    nearestChunks(index, vector, Math.max(FUSION_DEPTH, limit), within),
  );
  const signals =
    meaning === 'alone'
      ? similaritySignals(neighbours)
      : gatherSignals(corpus, graph, { query, frames, neighbours, isLastResort: meaning === 'last resort' });

  const penalty = penalties(query);
  const askedFor = new Set(soleDefiners(corpus, query));
  const ranked = rank(signals, {
    isReport: query.isReport,
    allowed,
    penaltyOf: (file) => (askedFor.has(file.id) ? undefined : penalty(file, corpus.roleOf(file.id))),
    limit,
    perFile: lookup.perFile ?? limit,
  });
  for (const remark of absentNames(corpus, query, ranked.length > 0)) lookup.onRemark?.(remark);

  const ids = ranked.map(({ chunk }) => chunk);
  const chunks = new Map(chunksById(index, ids).map((chunk) => [chunk.id, chunk]));
  return ranked.flatMap(({ chunk: id, score, reasons }) => {
    const chunk = chunks.get(id);
    if (!chunk) return [];
    const related = lookup.expand ? relatedTo(corpus, graph, id) : undefined;
    return { ...chunk, score, reasons, lines: matchingLines(chunk, query, frames), related };
  });
}

/** The lines of the project's own issue templates, which every report repeats. */
function formLinesOf(corpus: Corpus): Set<string> {
  const forms = [...corpus.files.values()].filter(({ path }) => /issue_?templates?\b/i.test(path));
  const ids = forms.flatMap(({ id }) => corpus.chunksOf(id).map((chunk) => chunk.id));
  const lines = chunksById(corpus.index, ids).flatMap(({ ownText }) => ownText.split('\n'));
  return new Set(lines.map((line) => formLine(line.replace(/^\s*(?:- )?label:/, ''))));
}
