import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { printable } from '../../text/printable.ts';
import { KB } from '../../text/units.ts';

/** A test's result in a journal, in Go's events and in Cargo's lines. */
const RECORDED = /"event": ?"test"|"Action":"(?:pass|fail|skip)".*"Test":|^test .* \.\.\. /;
/** Runners that report only at their end show in their output that a test, a file or a class is over. */
const PRINTED =
  /^\s*(?:PASS|FAIL|ok|not ok|Passed|Failed|[✓✔✗✖]|\((?:pass|fail)\))\s|\bTests run: \d|\bTest +#\d+: | (?:PASSED|FAILED|passed|failed)\b|\d+ \/ \d+ \( *\d+%\)/m;

/** Follows a check as it runs, to tell one that is slow from one that hangs. */
export class Progress {
  private readonly read = new Map<string, { bytes: number; rest: string }>();
  private hasPrinted = false;
  /** The tests that have finished, where the runner tells. */
  tests = 0;

  /** `folder` is where the reporters write. */
  constructor(private readonly folder: string) {}

  hear(output: Buffer): void {
    this.hasPrinted ||= PRINTED.test(printable(output.subarray(0, 4 * KB).toString()));
  }

  /** Whether a test has finished since it was last asked. */
  hasAdvanced(): boolean {
    const [before, hasPrinted] = [this.tests, this.hasPrinted];
    this.hasPrinted = false;
    for (const name of readdirSync(this.folder))
      if (/\.(?:jsonl|txt)$/.test(name)) this.tests += this.newLines(name).filter((line) => RECORDED.test(line)).length;
    return hasPrinted || this.tests > before;
  }

  private newLines(name: string): string[] {
    const { bytes, rest } = this.read.get(name) ?? { bytes: 0, rest: '' };
    const fresh = readFrom(join(this.folder, name), bytes);
    const lines = (rest + fresh.toString()).split('\n');
    this.read.set(name, { bytes: bytes + fresh.length, rest: lines.pop() ?? '' });
    return lines;
  }
}

function readFrom(path: string, position: number): Buffer {
  // A reporter removes the journal that only marked the loading of tests.
  const buffer = Buffer.allocUnsafe(Math.max(0, (statSync(path, { throwIfNoEntry: false })?.size ?? 0) - position));
  if (buffer.length === 0) return buffer;
  const file = openSync(path, 'r');
  try {
    return buffer.subarray(0, readSync(file, buffer, { position }));
  } finally {
    closeSync(file);
  }
}
