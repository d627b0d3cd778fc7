import type { Finding } from '../finding.ts';
import { type Allowance, applyAllowances } from './allow.ts';
import { readChange } from './change.ts';
import { discoveryOf, isTestCode } from './paths.ts';
import { finding } from './rules.ts';

export interface GuardRequest {
  /** The checkout to judge. */
  readonly folder: string;
  /** A commit's id, or the empty tree's. */
  readonly base: string;
  readonly allow: readonly Allowance[];
  readonly signal?: AbortSignal;
}

export interface NewTest {
  readonly path: string;
  /** Its own name or title, without those of the suites around it. */
  readonly name: string;
  /** The classes, modules or `describe` titles around it, outermost first. */
  readonly suites: readonly string[];
  readonly line: number;
  /** As `languageOf` names it. */
  readonly language: string;
}

export interface GuardReport {
  readonly findings: Finding[];
  readonly newTests: NewTest[];
}

/** Judges the difference between `base` and the working tree. It runs none of the project's code. */
export async function runGuard({ folder, base, allow, signal }: GuardRequest): Promise<GuardReport> {
  const change = await readChange(folder, base, { isWatched: isTestCode, isLoadedByRunner: () => false }, signal);
  const findings = change.files
    .filter(({ path, after }) => after === undefined && discoveryOf(path) > 0)
    .map(({ path }) => finding('test-removed', { path, line: 1 }, 'This test file was removed.'));
  return { findings: await applyAllowances(findings, allow), newTests: [] };
}
