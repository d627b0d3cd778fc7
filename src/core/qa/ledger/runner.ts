import type { Project } from '../projects/project.ts';
import type { TestResult } from './ledger.ts';

/** A test as a runner reports it. */
export interface Reported {
  /** Absolute, or from the check's folder. */
  file?: string;
  name: string;
  status: TestResult['status'];
  ms?: number;
  line?: number;
  selector?: string;
  target?: string;
  isInline?: boolean;
  message?: string;
  trace?: string;
  expected?: string;
  actual?: string;
  complaints?: string[];
}

export interface Reading {
  tests: Reported[];
  flaws: string[];
}

/** Where a check ran. */
export interface RunFolder {
  checkout: Project;
  cwd: string;
}

/** How one test runner's report is read. `reporters/` has the half that makes it write one. */
export interface Runner {
  /** Its files among the results start with this. */
  name: string;
  /** For a runner that always writes its reports into the project: the folders that hold them. */
  folders?(site: RunFolder): string[];
  /** It may throw for a report that is cut off or malformed. */
  read(report: string, site: RunFolder): Reading;
}

export const ENDED_EARLY = 'the test run ended before its last test';
