import { createHash, randomUUID } from 'node:crypto';
import type { OutputSample } from '../../process/sample.ts';
import { printable } from '../../text/printable.ts';
import type { RunFolder } from '../ledger/runner.ts';
import { Diagnostics } from './diagnostics.ts';
import { Excerpt } from './excerpt.ts';
import type { Failure } from './result.ts';
import { VOLATILE } from './volatile.ts';

const MAX_LINE = 1000;
/** A process's id, a port, a seed or a temporary file's name. */
const MAY_VARY = /\d|\/te?mp/i;
const MISSING_PROGRAM =
  /^\S*sh: (?:(?:line )?\d+: )?\S+: (?:command )?not found$|^g?make\S*: .*Error 127$|python[\d.]*: No module named \w+$|^error: Failed to spawn|^bundler: command not found/;

export interface Digest {
  /** The part that explains the failure. */
  output: string;
  diagnostics: Failure[];
  fingerprint: string;
  outline: string;
  lacksProgram: boolean;
}

/** Reads the output of a check that did not pass. Paths in the project are made relative. */
export function digestOutput(sample: Pick<OutputSample, 'isWhole' | 'bytes'>, site: RunFolder): Digest {
  const { folder } = site.checkout;
  const [excerpt, diagnostics] = [new Excerpt(), new Diagnostics(site)];
  // What was left out may differ, so a sample is like no other.
  const hash = createHash('sha256').update(sample.isWhole ? '' : randomUUID());
  const outline = hash.copy();
  let lacksProgram = false;
  for (const raw of sample.bytes().toString().replace(/\n$/, '').split('\n')) {
    const line = printable(raw.slice(0, MAX_LINE))
      .trimEnd()
      .replaceAll(`file://${folder}/`, '')
      .replaceAll(`${folder}/`, '');
    excerpt.add(line, diagnostics.read(line));
    const steady = `${line.replaceAll(folder, '').replace(VOLATILE, '')}\n`;
    hash.update(steady);
    outline.update(steady.replace(/\S+/g, (word) => (MAY_VARY.test(word) ? '' : word)));
    lacksProgram ||= MISSING_PROGRAM.test(line);
  }
  return {
    output: excerpt.finish(),
    diagnostics: sample.isWhole ? diagnostics.finish() : [],
    fingerprint: hash.digest('hex').slice(0, 16),
    outline: outline.digest('hex').slice(0, 16),
    lacksProgram,
  };
}
