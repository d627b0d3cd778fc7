// A plain table, which sqlite-vec's functions scan: a vec0 table could not even be emptied where the extension is missing.
export const VECTORS_TABLE = 'CREATE TABLE vectors (hash TEXT PRIMARY KEY, vector BLOB NOT NULL) STRICT';
