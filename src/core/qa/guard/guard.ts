import { type Allowance, applyAllowances } from './allow.ts';
import { type ChangeScope, readChange } from './change.ts';
import { type GuardReport, judgeChange } from './judge.ts';
import { isTestCode } from './paths.ts';
import { gateFileOf } from './settings/files.ts';

export type { GuardReport, NewTest } from './judge.ts';

const SCOPE: ChangeScope = {
  isWatched: (path) => isTestCode(path) || gateFileOf(path) !== undefined,
  isLoadedByRunner: (path) => /(^|\/)conftest\.py$|_test\.go$/.test(path) || gateFileOf(path) !== undefined,
};

export interface GuardRequest {
  /** The checkout to judge. */
  readonly folder: string;
  /** A commit's id, or the empty tree's. */
  readonly base: string;
  readonly allow: readonly Allowance[];
  readonly signal?: AbortSignal;
}

/** Judges the difference between `base` and the working tree. It runs none of the project's code. */
export async function runGuard({ folder, base, allow, signal }: GuardRequest): Promise<GuardReport> {
  const change = await readChange(folder, base, SCOPE, signal);
  const { findings, newTests } = await judgeChange(change);
  return { findings: await applyAllowances(findings, allow), newTests };
}
