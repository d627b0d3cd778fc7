import { UnavailableError } from '../errors.ts';
import type { Enclosure } from '../process/enclosure.ts';
import { runChild, sampleChild } from '../process/run.ts';

/** Where git runs: in a folder's own repository, or with variables that swap a part of that, such as its index. */
export type Repository = string | { readonly folder: string; readonly env: NodeJS.ProcessEnv };

export function folderOf(repository: Repository): string {
  return typeof repository === 'string' ? repository : repository.folder;
}

export function withVariables(repository: Repository, env: NodeJS.ProcessEnv): Repository {
  return { folder: folderOf(repository), env: { ...(typeof repository === 'string' ? {} : repository.env), ...env } };
}

export interface GitOptions {
  input?: string | Buffer;
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  timeoutMs?: number;
  /** The command runs the user's hooks, which may start anything. */
  hooks?: boolean;
  enclosure?: Enclosure;
}

export class GitError extends UnavailableError {
  constructor(
    args: readonly string[],
    readonly code: number | null,
    readonly output: string,
  ) {
    super(`git ${args[0] === '-c' ? args[2] : args[0]} failed: ${output.trim().split('\n').slice(-3).join(' ')}`);
  }
}

const SETTINGS = [
  // It names a program, and the folder may be a stranger's.
  'core.fsmonitor=false',
  'core.quotePath=false',
  // An index that Polaris writes is one plain file, which misses no edit.
  'core.splitIndex=false',
  'index.sparse=false',
  'core.ignoreStat=false',
  'core.trustCtime=true',
  // Each object is a file of its own, however large.
  'core.bigFileThreshold=1000g',
].flatMap((setting) => ['-c', setting]);

// Inside a git hook these are set, and would point every command at that hook's checkout.
export const INHERITED = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_PREFIX: undefined,
};

export async function gitBytes(
  repository: Repository,
  args: readonly string[],
  options: GitOptions = {},
): Promise<Buffer> {
  // A hook may print without end.
  const { code, stdout, stderr } = await (options.hooks ? sampleChild : runChild)({
    command: 'git',
    args: [...SETTINGS, '--no-optional-locks', ...args],
    cwd: folderOf(repository),
    env: { ...process.env, ...INHERITED, ...(typeof repository === 'string' ? {} : repository.env), ...options.env },
    input: options.input,
    signal: options.signal,
    timeoutMs: options.timeoutMs,
    brief: !options.hooks,
    enclosure: options.enclosure,
  });
  if (code !== 0) throw new GitError(args, code, `${stdout.toString()}${stderr.toString()}`);
  return stdout;
}

/** Git's output without its last newline. */
export async function git(repository: Repository, args: readonly string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(repository, args, options)).toString().replace(/\n$/, '');
}

/** The fields of a command that was given `-z`. */
export async function gitList(
  repository: Repository,
  args: readonly string[],
  options?: GitOptions,
): Promise<string[]> {
  return (await git(repository, args, options)).split('\0').filter(Boolean);
}

/** For a question that git answers with "no" by exit code 1, as `rev-parse --verify --quiet` does. */
export async function gitMaybe(repository: Repository, args: readonly string[]): Promise<string | undefined> {
  try {
    return await git(repository, args);
  } catch (error) {
    if (error instanceof GitError && error.code === 1) return undefined;
    throw error;
  }
}

/** The id of the commit that `ref` names, if it names one. */
export function resolveCommit(repository: Repository, ref: string): Promise<string | undefined> {
  return gitMaybe(repository, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
}
