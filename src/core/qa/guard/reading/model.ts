import { oneLine } from '../../../text/printable.ts';
import type { Code } from '../code/code.ts';
import type { SourceFile } from '../languages/parse.ts';
import type { GuardRule } from '../rules.ts';
import type { Flaw } from './flaws.ts';

export interface Location {
  readonly file: SourceFile;
  readonly offset: number;
}

/** How much an assertion rules out. That of a matcher or helper which the guard doesn't know is undefined. */
export type Strength = 'exact' | 'counted' | 'partial' | 'vague';

/** What an assertion says, in the same terms for every framework. */
export interface Predicate {
  /** `==`, `true`, `throws` or a matcher's name, after `!` if it is denied. */
  readonly relation: string;
  readonly operands: readonly Code[];
  readonly strength?: Strength;
  readonly isTrivial?: boolean;
}

export interface Assertion extends Predicate, Location {
  /** The predicate as it is written, and with its variables replaced by their values. */
  readonly written: string;
  readonly meant: string;
  readonly resolved: readonly Code[];
  /** What must hold for it to be reached. */
  readonly conditions: readonly Code[];
  readonly flaw?: Flaw;
}

export interface Skip extends Location {
  /** `TRUE` if always. */
  readonly when: Code;
}

/** A test, or a function in test code that no runner calls. */
export interface Unit extends Location {
  readonly name: string;
  readonly suites: readonly string[];
  readonly isTest: boolean;
  readonly body: Code;
  readonly skips: readonly Skip[];
  readonly assertions: readonly Assertion[];
  /** The names that it calls where an error would fail it. */
  readonly calls: ReadonlySet<string>;
  /** The cases in its tables. */
  readonly rows: readonly Code[];
  /** What it replaces or defines itself: a function as `name`, a method as `.name`, a field as `object.name`, a whole object as `name.*`. */
  readonly fakes: ReadonlySet<string>;
}

/** A finding whose line has not been worked out. */
export interface Violation extends Location {
  readonly rule: GuardRule;
  readonly message: string;
}

export function violation(rule: GuardRule, { file, offset }: Location, message: string): Violation {
  return { rule, file, offset, message };
}

/** Code as its author wrote it: the rest of its first line. */
export function quote({ file: { text }, offset }: Location): string {
  const end = text.indexOf('\n', offset);
  return `\`${oneLine(text.slice(offset, end < 0 ? undefined : end).replace(/;[\s})\];]*$/, ''), 70)}\``;
}
