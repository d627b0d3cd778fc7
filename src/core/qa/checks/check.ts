import { relative } from 'node:path';
import * as z from 'zod/mini';
import { count, text } from '../../config/values.ts';
import { matchesAny } from '../../text/glob.ts';
import { isWithin } from '../../text/paths.ts';
import { shellWord } from '../../text/printable.ts';
import type { TestResult } from '../ledger/ledger.ts';

export const checkSchema = z.object({
  name: z.string(),
  command: text,
  timeoutMs: z.optional(count),
  /** Its folder, from the checkout's top. */
  cwd: z.optional(z.string()),
  /** The globs that make it due. */
  paths: z.optional(z.array(z.string())),
  /** A glob for the JUnit files that it writes. */
  results: z.optional(z.string()),
  /** For a check that no config names: its job, and whether Polaris made its command up or took the project's script. */
  found: z.optional(z.object({ role: z.enum(['test', 'lint', 'types']), isGuess: z.boolean() })),
  /** For a check that was found in one of several projects: the folders of those that it has nothing to do with. */
  apartFrom: z.optional(z.array(z.string())),
});
export type Check = z.output<typeof checkSchema> & {
  /** The tests that it has been narrowed to. */
  only?: readonly TestResult[];
};

/** What a person would type at the checkout's top to run it. */
export function commandLine({ command, cwd = '.' }: Check): string {
  return cwd === '.' ? command : `cd ${shellWord(cwd)} && ${command}`;
}

/** People write its globs from the checkout's top, or from its own folder. */
export function matchesCheck({ paths = [], cwd = '.' }: Check, path: string): boolean {
  return matchesAny(paths, path) || (cwd !== '.' && isWithin(cwd, path) && matchesAny(paths, relative(cwd, path)));
}

/** The checks that a change could affect. If that is none, the change is of a kind that nobody foresaw, and all run. */
export function dueChecks(checks: readonly Check[], changed: readonly string[]): Check[] {
  const concerns = (check: Check, path: string) =>
    check.paths ? matchesCheck(check, path) : !check.apartFrom?.some((folder) => isWithin(folder, path));
  const due = checks.filter((check) => changed.some((path) => concerns(check, path)));
  return due.length > 0 ? due : [...checks];
}

/** False only for a check that is plainly a linter, a type checker or a build. */
export function mayRunTests({ name, command, found }: Pick<Check, 'name' | 'command' | 'found'>): boolean {
  if (found) return found.role === 'test';
  const line = `${name.split(':').at(-1)} ${command.replace(/^cd .*? && /, '')}`;
  return /test|spec/i.test(line) || !/lint|type|\b(?:tsc|mypy|ruff|vet|clippy|fmt|format|prettier|build)\b/i.test(line);
}
