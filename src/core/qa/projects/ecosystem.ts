import type { Project } from './project.ts';

export type CheckRole = 'test' | 'lint' | 'types';

/** A check that a project's files imply. */
export interface Convention {
  name: string;
  role: CheckRole;
  command: string;
}

/** One kind of project. */
export interface Ecosystem {
  name: string;
  /** The name of a file that makes its folder a project. */
  manifest: RegExp;
  /** The files that its checks test. */
  source: RegExp;
  /** A command that runs its tools. */
  tools: RegExp;
  checks(project: Project, inner: readonly string[]): Convention[];
  /** Whether the settings of `outer` show that the manifest in `inner` makes no project. */
  disowns?(outer: Project, inner: Project): boolean;
  /** Whether the check that `outer` has for this role takes in `inner` too. */
  includes?(outer: Project, inner: Project, role: CheckRole): boolean;
  /** The name by which other projects depend on it. */
  packageName?(project: Project): string | undefined;
}

/** The names under which package.json, makefiles and justfiles offer each role. The first that exists is run. */
export const SCRIPT_NAMES: [CheckRole, string[]][] = [
  ['types', ['typecheck', 'type-check', 'check-types', 'check:types']],
  ['lint', ['lint']],
  ['test', ['test']],
];
