/**
 * An FTS5 index of terms that were already split and stemmed, as `NAME_words`, and its postings, as `NAME_postings`.
 * Search scores the postings itself: FTS5's bm25() counts deleted rows, so it would drift from a rebuilt index.
 */
export function wordTables(name: string, columns: readonly string[]): string {
  return `
    CREATE VIRTUAL TABLE ${name}_words USING fts5(
      ${columns.join(', ')}, content = '', contentless_delete = 1, tokenize = ascii
    );
    CREATE VIRTUAL TABLE ${name}_postings USING fts5vocab(${name}_words, instance)`;
}

/** The FTS5 query for `terms` side by side. */
export function phrase(terms: readonly string[]): string {
  return `"${terms.join(' ').replaceAll('"', '""')}"`;
}
