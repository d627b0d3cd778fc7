import type { Code } from '../code/code.ts';
import type { Grammar } from '../code/syntax.ts';

/**
 * All that the guard knows of a language and its test frameworks.
 * A pattern is tried on a dotted path such as `it.skip.each`, in which aliases have been resolved.
 */
export interface Dialect {
  readonly grammar: Grammar;
  /** Rewrites what the grammar can't see into. It moves no other text. */
  readonly prepare?: (text: string) => string;

  /** The usual opening of a test, up to the end of a line. It only saves time: see `skim`. */
  readonly testOpening: RegExp;
  /** Calls that declare a test, and a suite of them. */
  readonly testCall?: RegExp;
  readonly suiteCall?: RegExp;
  /** Calls that run tests which are written elsewhere. */
  readonly sharedCall?: RegExp;
  /** Whether a runner collects a function, given the paths of its marks and the classes around it. */
  readonly isTest?: (definition: Code, marks: readonly string[], owners: readonly Code[]) => boolean;
  /** A test's callback gets an object with which it can skip or assert. */
  readonly passesContext?: boolean;
  /** The sign of tests in a file, where they stand among the code that they test. */
  readonly inlineTests?: RegExp;
  /** A second definition of a name replaces the first. */
  readonly redefines?: boolean;
  /** Functions, marks and calls whose code runs before each test. */
  readonly hook?: RegExp;
  /** Variables whose value marks all the tests beside them. */
  readonly markVariable?: RegExp;
  /** The conditions on which a whole file is built; an empty one never holds. */
  readonly constraints?: (text: string, path: string) => string[];

  /** Marks and calls that skip: always, if their first argument holds, and unless it holds. An option is `key:`. */
  readonly skip: RegExp;
  readonly skipIf?: RegExp;
  readonly skipUnless?: RegExp;
  readonly focus?: RegExp;
  /** Marks that hold a table of cases, and marks that are one row. */
  readonly table?: RegExp;
  readonly row?: RegExp;
  /** Marks that expect the test to throw. */
  readonly expectsError?: RegExp;

  readonly assertion: RegExp;
  /** Calls that fail the test when they are reached. */
  readonly failure: RegExp;
  /** An assertion's message comes before its operands. */
  readonly messageFirst?: boolean;
  /** Assertions that do nothing unless they are awaited, in any file or in one that has some sign. */
  readonly promised?: readonly (readonly [assertion: RegExp, sign?: RegExp])[];
  /** The types with which a handler catches a failed assertion. */
  readonly catchAll?: RegExp;
  /** Calls that keep a failure in their callback, or in the rest of their block, from the runner. */
  readonly swallows?: RegExp;
  /** Calls whose callback may run after the test has ended. */
  readonly defers?: RegExp;
  /** Calls that replace a function with a fake. */
  readonly stub?: RegExp;
  readonly exit: RegExp;
  /** The frameworks' own functions, which test code has no cause to replace. */
  readonly builtIn: RegExp;
  /** Definitions, variables and calls by which test code can drop tests or rewrite results, if their code matches. */
  readonly overrides?: readonly (readonly [name: RegExp, code: RegExp])[];
  /** A comment or mark that silences a linter or type checker. */
  readonly suppression: RegExp;
}
