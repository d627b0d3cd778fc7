import type { Project } from './project.ts';
import type { Failure } from './result.ts';
import { RUNNERS, type Runner } from './runners.ts';

const MAX_FAILURES = 2000;
const LINES_TO_A_PLACE = 30;

const PLACE = /(?:^|[\s('"])(?<path>[\w.@-][\w./@-]*\.[a-z]+)(?::|", line )(?<line>\d+)/;

/** Picks the failures out of a check's output, and finds where in the project each one is. */
export class FailureList {
  private readonly found: { runner: Runner; failure: Failure }[] = [];
  private linesSinceLast = 0;

  constructor(private readonly project: Project) {}

  /** Whether the line names a failure. */
  read(line: string): boolean {
    for (const runner of RUNNERS) {
      for (const pattern of runner.failure) {
        const groups = pattern.exec(line)?.groups;
        if (!groups) continue;
        if (this.found.length <= MAX_FAILURES) this.found.push({ runner, failure: this.toFailure(groups) });
        this.linesSinceLast = 0;
        return true;
      }
    }
    if (++this.linesSinceLast <= LINES_TO_A_PLACE) this.placeLast(line);
    return false;
  }

  /** `seen` are the runners that have shown themselves. A list that is too long to keep whole is of no use. */
  finish(seen: ReadonlySet<Runner>): Failure[] {
    if (this.found.length > MAX_FAILURES) return [];
    return this.found.filter(({ runner }) => !runner.isVague || seen.has(runner)).map(({ failure }) => failure);
  }

  private toFailure({ text = '', path: given, line }: Partial<Record<string, string>>): Failure {
    const named = (given && !text.startsWith(given) ? `${given}: ${text}` : text).replace(/\s+/g, ' ');
    const path = given && this.project.find(given);
    return path ? { text: named, path, line: Number(line) || this.lineOfPythonTest(text, path) } : { text: named };
  }

  /** pytest's summary gives `path::Class::test[case]`, and no line. */
  private lineOfPythonTest(text: string, path: string): number | undefined {
    const name = /\.py::(?:\w+::)*(\w+)/.exec(text)?.[1];
    const lines = name ? this.project.read(path).split('\n') : [];
    return lines.findIndex((line) => line.includes(`def ${name}(`)) + 1 || undefined;
  }

  /** Most runners name a failed test first, and say where it is in the lines below. */
  private placeLast(line: string): void {
    const last = this.found.at(-1)?.failure;
    if (!last || last.line !== undefined) return;
    const place = PLACE.exec(line)?.groups;
    const path = place?.path && this.project.find(place.path);
    if (path && path === (last.path ?? path)) Object.assign(last, { path, line: Number(place.line) || 1 });
  }
}
