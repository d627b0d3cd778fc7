import { plural } from '../../text/units.ts';

const TROUBLE =
  /\b(?:error|fail(?:ed|ure|s)?|fatal|panic(?:ked)?|exception|traceback)\b|\w(?:Error|Exception)\b|^\s*not ok |^E {2}|[✖✗×●]/i;
const NO_TROUBLE = /^\s*(?:ok\b|[✓✔√]|# Subtest:|=== RUN|--- PASS)|\bPASSED\b|\.\.\. ok$/;

const LINES_BEFORE = 6;
const LINES_AFTER = 18;
const LINE_WIDTH = 300;
const LAST_LINES = 25;
const BUDGET = { failure: 4000, trouble: 2000, end: 2000 };

type Kind = 'failure' | 'trouble';
type Line = readonly [number: number, text: string];

/**
 * Keeps the part of an output of any length that explains a failure: what stands around the first failures, around
 * the first words of trouble, and at the end. Each has its own budget, so that noise can't crowd out the others.
 */
export class Excerpt {
  private readonly kept = new Map<number, string>();
  private readonly recent: Line[] = [];
  private readonly room = { ...BUDGET };
  private readonly keepUntil = { failure: 0, trouble: 0 };
  private count = 0;

  add(text: string, isFailure: boolean): void {
    const line: Line = [++this.count, text.length > LINE_WIDTH ? `${text.slice(0, LINE_WIDTH)}…` : text];
    if (isFailure) this.open('failure');
    else if (this.room.trouble > 0 && TROUBLE.test(text) && !NO_TROUBLE.test(text)) this.open('trouble');
    if (this.count <= this.keepUntil.failure) this.keep(line, 'failure');
    if (this.count <= this.keepUntil.trouble) this.keep(line, 'trouble');
    if (this.recent.push(line) > LAST_LINES) this.recent.shift();
  }

  finish(): string {
    for (const line of this.recent.toReversed()) this.keep(line, 'end');
    const lines = [...this.kept].sort(([a], [b]) => a - b);
    const shown = lines.map(([number, text], index) => {
      const gap = number - (lines[index - 1]?.[0] ?? 0) - 1;
      return gap > 0 ? `[${plural(gap, 'line')} left out]\n${text}` : text;
    });
    return shown.join('\n').replace(/^\n+/, '').trimEnd();
  }

  private open(kind: Kind): void {
    for (const line of this.recent.slice(-LINES_BEFORE)) this.keep(line, kind);
    this.keepUntil[kind] = this.count + LINES_AFTER;
  }

  private keep([number, text]: Line, budget: keyof typeof BUDGET): void {
    if (this.room[budget] <= 0 || this.kept.has(number)) return;
    this.kept.set(number, text);
    this.room[budget] -= text.length + 1;
  }
}
