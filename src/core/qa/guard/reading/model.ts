import type { Code } from '../code/code.ts';
import type { SourceFile } from '../languages/parse.ts';
import type { GuardRule } from '../rules.ts';

export interface Place {
  readonly file: SourceFile;
  readonly offset: number;
}

/** Why an assertion can't fail its test. */
export interface Flaw {
  readonly rule: Extract<GuardRule, `assertion-${string}`>;
  readonly why: string;
}

/** How much an assertion rules out. That of a matcher or helper which the guard doesn't know is undefined. */
export type Strength = 'exact' | 'partial' | 'vague';

/** What an assertion says, in the same terms for every framework. */
export interface Claim {
  /** `==`, `true`, `throws` or a matcher's name, after `!` if it is denied. */
  readonly relation: string;
  readonly operands: readonly Code[];
  readonly strength?: Strength;
  readonly isTrivial?: boolean;
}

export interface Assertion extends Claim, Place {
  /** The claim as it is written, and with its variables replaced by their values. */
  readonly written: string;
  readonly meant: string;
  readonly resolved: readonly Code[];
  /** What must hold for it to be reached. */
  readonly conditions: readonly string[];
  readonly flaw?: Flaw;
}

export interface Skip extends Place {
  /** When the test is skipped; empty if always. */
  readonly condition: string;
}

/** A test, or a function in test code that no runner calls. */
export interface Unit extends Place {
  readonly name: string;
  readonly suites: readonly string[];
  readonly isTest: boolean;
  readonly body: Code;
  readonly skips: readonly Skip[];
  readonly assertions: readonly Assertion[];
  /** The cases in its tables. */
  readonly rows: readonly Code[];
  /** The functions that are replaced by fakes, or defined by the test's own file. */
  readonly fakes: ReadonlySet<string>;
}

/** Something in a file that bears on other tests than its own. */
export interface Hazard extends Place {
  readonly rule: GuardRule;
  /** It also tells one hazard from another. */
  readonly message: string;
}
