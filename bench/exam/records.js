import { existsSync, readFileSync } from 'node:fs';
import { lines } from '../search/history.js';

/** The values in a file of JSON Lines, which may not exist yet. */
export function readLines(file) {
  return file && existsSync(file) ? lines(readFileSync(file, 'utf8')).map((line) => JSON.parse(line)) : [];
}
