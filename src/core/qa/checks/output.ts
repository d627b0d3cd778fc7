import { createHash } from 'node:crypto';
import { StringDecoder } from 'node:string_decoder';
import { printable } from '../../text/printable.ts';
import { Excerpt } from './excerpt.ts';
import type { Failure } from './result.ts';
import { RUNNERS, type Runner } from './runners.ts';

const MAX_LINE = 1000;
const MAX_FAILURES = 2000;
const LINES_TO_A_PLACE = 30;

const runners: Runner[] = Object.values(RUNNERS);
const FAILURES = runners.flatMap(({ failure }) => failure ?? []);
const STARTED = runners.flatMap(({ started }) => started ?? []);
const RAN = runners.flatMap(({ ran }) => ran ?? []);

const PLACE = /(?:^|[\s('"])(?<path>[\w.@-][\w./@-]*\.[a-z]+)(?::|", line )(?<line>\d+)/;
const MISSING = /: (?:command )?not found$|: No module named \S+$|^error: Failed to spawn/;
const VOLATILE =
  /\d[\d.:]* ?(?:[mµn]?s|sec|seconds)\b|duration_ms\W+[\d.]+|\d\d:\d\d:\d\d[\d.]*|0x[\da-f]+|(?<=\.[a-z]{1,5}):\d+(?::\d+)?|(?<=line )\d+/g;

export interface Digest {
  output: string;
  failures: Failure[];
  fingerprint: string;
  /** Undefined if the output is not that of a known test runner. */
  ranTests: boolean | undefined;
  lacksProgram: boolean;
}

/** Reads a check's output as it comes, in bounded memory. Paths in `folder` are made relative. */
export class OutputReader {
  private readonly decoder = new StringDecoder();
  private readonly excerpt = new Excerpt();
  private readonly hash = createHash('sha256');
  private readonly failures: Failure[] = [];
  private unfinished = '';
  private linesSinceFailure = 0;
  private ranTests: boolean | undefined;
  private lacksProgram = false;

  constructor(private readonly folder: string) {}

  write(chunk: Buffer): void {
    const lines = (this.unfinished + this.decoder.write(chunk)).split('\n');
    this.unfinished = lines.pop()?.slice(0, MAX_LINE) ?? '';
    for (const line of lines) this.read(line);
  }

  finish(): Digest {
    if (this.unfinished) this.read(this.unfinished);
    return {
      output: this.excerpt.finish(),
      failures: this.failures.length > MAX_FAILURES ? [] : this.failures,
      fingerprint: this.hash.digest('hex').slice(0, 16),
      ranTests: this.ranTests,
      lacksProgram: this.lacksProgram,
    };
  }

  private read(raw: string): void {
    const line = printable(raw.slice(0, MAX_LINE))
      .trimEnd()
      .replaceAll(`file://${this.folder}/`, '')
      .replaceAll(`${this.folder}/`, '');
    const failure = failureIn(line);
    this.excerpt.add(line, failure !== undefined);
    this.hash.update(`${line.replaceAll(this.folder, '').replace(VOLATILE, '')}\n`);
    this.linesSinceFailure = failure ? 0 : this.linesSinceFailure + 1;
    if (failure && this.failures.length <= MAX_FAILURES) this.failures.push(failure);
    else if (this.linesSinceFailure <= LINES_TO_A_PLACE) this.placeLastFailure(line);

    if (RAN.some((pattern) => pattern.test(line))) this.ranTests = true;
    else if (STARTED.some((pattern) => pattern.test(line))) this.ranTests ??= false;
    this.lacksProgram ||= MISSING.test(line);
  }

  /** Most runners name a failed test first, and say where it is in the lines below. */
  private placeLastFailure(line: string): void {
    const last = this.failures.at(-1);
    if (!last || last.line !== undefined) return;
    const { path, line: number } = PLACE.exec(line)?.groups ?? {};
    if (!path || path.includes('node_modules/') || (last.path && last.path !== path)) return;
    Object.assign(last, { path, line: Number(number) });
  }
}

function failureIn(line: string): Failure | undefined {
  for (const pattern of FAILURES) {
    const { text, path, line: number } = pattern.exec(line)?.groups ?? {};
    if (!text) continue;
    const named = path && !text.startsWith(path) ? `${path}: ${text}` : text;
    return { text: named.replace(/\s+/g, ' '), path, line: number ? Number(number) : undefined };
  }
  return undefined;
}
