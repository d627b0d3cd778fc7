import type { Stats } from 'node:fs';
import { isSecretFile } from '../secrets/names.ts';
import { formatBytes, KB, MB } from '../text/units.ts';
import { isNotebook } from './chunking/notebook.ts';

const MAX_FILE_BYTES = 1 * MB;
/** Most of a notebook is what its cells printed and drew, which is not indexed. */
const MAX_NOTEBOOK_BYTES = 32 * MB;
const MAX_DATA_BYTES = 128 * KB;
const MAX_USUAL_LINE = 300;

const SECRET = 'may hold secrets';

const BY_NAME: [path: RegExp, reason: string][] = [
  [
    /\.lock(b|file)?$|[.-]lock\.(json|ya?ml|hcl)$|(^|\/)(npm-shrinkwrap\.json|go\.(work\.)?sum|Package\.resolved)$/,
    'lock file',
  ],
  [/[.-]min\.([cm]?js|css)$|\.([cm]?js|css|ts)\.map$/, 'minified'],
  [/\.(png|jpe?g|gif|webp|ico|svg|pdf|woff2?|ttf|otf|zip|gz|jar|wasm|mp[34])$/i, 'binary or media'],
];

const DATA = /\.(json[l5]?|ndjson|geojson|csv|tsv|xml|log|dat|snap)$/i;
const PROSE = /\.(md|mdx|markdown|rst|txt|adoc)$/i;
/** Read as UTF-8, its byte order mark is two faulty bytes, and every other byte of plain text is zero. */
const UTF_16 = /^\uFFFD{2}\0?[\s -~]\0/;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----[^]{0,200}?[A-Za-z\d+/]{60}/;

const tooLarge = (limit: number) => `too large (over ${formatBytes(limit)})`;

/** Why a file is left out without being read, if it is. */
export function skipUnread(path: string, stats: Stats): string | undefined {
  if (stats.isDirectory()) return 'another git repository';
  if (!stats.isFile()) return stats.isSymbolicLink() ? 'symbolic link' : 'not a regular file';
  if (isSecretFile(path)) return SECRET;
  const named = BY_NAME.find(([pattern]) => pattern.test(path));
  if (named) return named[1];
  const limit = isNotebook(path) ? MAX_NOTEBOOK_BYTES : MAX_FILE_BYTES;
  if (stats.size > limit) return tooLarge(limit);
  if (stats.size > MAX_DATA_BYTES && DATA.test(path)) return `large data file (over ${formatBytes(MAX_DATA_BYTES)})`;
  return undefined;
}

/** Why a file is left out for what it holds, if it is. `isCode` says that Polaris can parse its language. */
export function skipContent(path: string, text: string, isCode: boolean): string | undefined {
  if (text.length > MAX_FILE_BYTES) return tooLarge(MAX_FILE_BYTES);
  if (text.includes('\0')) return UTF_16.test(text) ? 'UTF-16 text (only UTF-8 is read)' : 'binary';
  // Code with a sample key in it, as tests of TLS have, has to be found.
  if (!isCode && PRIVATE_KEY.test(text)) return SECRET;
  return !PROSE.test(path) && isMinified(text) ? 'minified' : undefined;
}

/** Most of the text is in very long lines. One long table in ordinary code is not enough. */
function isMinified(text: string): boolean {
  return text.length > 2 * KB && text.length / text.split('\n').length > MAX_USUAL_LINE;
}
