import { createHash } from 'node:crypto';
import { StringDecoder } from 'node:string_decoder';
import { printable } from '../../text/printable.ts';
import { Excerpt } from './excerpt.ts';
import { FailureList } from './failures.ts';
import type { Project } from './project.ts';
import type { Failure } from './result.ts';
import { RUNNERS, type Runner } from './runners.ts';

const MAX_LINE = 1000;

const MISSING_PROGRAM = [
  /^\S*sh: (?:(?:line )?\d+: )?\S+: (?:command )?not found$/,
  /^g?make\S*: .*Error 127$/,
  /python[\d.]*: No module named \w+$/,
  /^error: Failed to spawn/,
];

/** What differs between two runs of the same code, or once a line has been added above. */
const VOLATILE = new RegExp(
  [
    /\b\d[\d.]* ?(?:[mµn]?s|sec|seconds)\b|duration_ms\W+[\d.]+/,
    /\d\d:\d\d:\d\d[\d.]*/,
    /0x[\da-f]{8,}/,
    /(?<=\.[a-z]{1,5}):\d+(?::\d+)?|(?<=, line )\d+/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

export interface Digest {
  output: string;
  failures: Failure[];
  fingerprint: string;
  /** Undefined if the output is not that of a known test runner. */
  ranTests: boolean | undefined;
  lacksProgram: boolean;
}

/** Reads a check's output as it comes, in bounded memory. Paths in the project are made relative. */
export class OutputReader {
  private readonly decoder = new StringDecoder();
  private readonly excerpt = new Excerpt();
  private readonly hash = createHash('sha256');
  private readonly failures: FailureList;
  private readonly runners = new Set<Runner>();
  private unfinished = '';
  private ranTests = false;
  private lacksProgram = false;

  constructor(private readonly project: Project) {
    this.failures = new FailureList(project);
  }

  write(chunk: Buffer): void {
    const lines = (this.unfinished + this.decoder.write(chunk)).split('\n');
    this.unfinished = lines.pop()?.slice(0, MAX_LINE) ?? '';
    for (const line of lines) this.read(line);
  }

  finish(): Digest {
    if (this.unfinished) this.read(this.unfinished);
    return {
      output: this.excerpt.finish(),
      failures: this.failures.finish(this.runners),
      fingerprint: this.hash.digest('hex').slice(0, 16),
      ranTests: this.ranTests || (this.runners.size > 0 ? false : undefined),
      lacksProgram: this.lacksProgram,
    };
  }

  private read(raw: string): void {
    const { folder } = this.project;
    const line = printable(raw.slice(0, MAX_LINE))
      .trimEnd()
      .replaceAll(`file://${folder}/`, '')
      .replaceAll(`${folder}/`, '');
    this.excerpt.add(line, this.failures.read(line));
    this.hash.update(`${line.replaceAll(folder, '').replace(VOLATILE, '')}\n`);
    this.lacksProgram ||= MISSING_PROGRAM.some((pattern) => pattern.test(line));
    for (const runner of RUNNERS) {
      if (runner.started?.test(line)) this.runners.add(runner);
      this.ranTests ||= runner.ran?.test(line) ?? false;
    }
  }
}
