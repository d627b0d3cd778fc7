import { VERSION } from '../installation.ts';
import { MB } from '../text/units.ts';
import { column, type Database, type Migrations, openDatabase } from './database.ts';
import { CHUNK_TABLES } from './index/chunks.ts';
import { COMMIT_TABLES } from './index/commits.ts';
import { FACTS_TABLE, readFact, writeFact } from './index/facts.ts';
import { FILE_TABLES } from './index/files.ts';
import { CALL_LINES } from './index/uses.ts';
import { VECTORS_TABLE } from './index/vectors.ts';

const READ_ALL_AGAIN = "UPDATE files SET stamp = '', hash = ''";

const MIGRATIONS: Migrations = [
  [FACTS_TABLE, FILE_TABLES, CHUNK_TABLES, COMMIT_TABLES, VECTORS_TABLE].join(';'),
  [CALL_LINES, READ_ALL_AGAIN].join(';'),
  `${READ_ALL_AGAIN} WHERE path LIKE '%.ipynb'`,
];

export function openIndex(path: string): Database {
  const index = openDatabase(path, MIGRATIONS);
  index.pragma(`mmap_size = ${1024 * MB}`);
  return index;
}

/** Another version of Polaris may cut files differently, so what it stored counts as changed. */
export function adoptIndex(index: Database): void {
  if (readFact(index, 'version') === VERSION) return;
  index
    .transaction(() => {
      if (readFact(index, 'version') !== VERSION) index.exec(READ_ALL_AGAIN);
      writeFact(index, 'version', VERSION);
    })
    .immediate();
}

/** Drops every table and makes it again. Inside a transaction, readers see the old index until the commit. */
export function emptyIndex(index: Database): void {
  const tables = `SELECT name FROM pragma_table_list
                  WHERE schema = 'main' AND type IN ('table', 'virtual') AND name NOT LIKE 'sqlite%'`;
  for (const table of column<string>(index, tables)) index.exec(`DROP TABLE "${table.replaceAll('"', '""')}"`);
  for (const script of MIGRATIONS) index.exec(script);
  adoptIndex(index);
}
