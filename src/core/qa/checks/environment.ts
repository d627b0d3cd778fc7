import { join } from 'node:path';
import { foldersAround } from '../../text/paths.ts';
import type { Project } from '../projects/project.ts';
import { findVenv } from '../projects/python.ts';
import { removeStaleBytecode } from './bytecode.ts';

/** A check sees the user's environment. These are changed only because the ledger would be wrong otherwise. */
const SETTINGS = {
  // A task that is replayed from a cache runs no test.
  TURBO_FORCE: 'true',
  NX_SKIP_NX_CACHE: 'true',
  // Inside `node --test` this is set, and a nested run would pass without running anything.
  NODE_TEST_CONTEXT: undefined,
  // Inside a git hook these are set, and would point a check's own git commands at the user's repository.
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
};

/** The environment of a check in `project`, which lies in the checkout at `root`, or in a worktree or copy of it. */
export function checkEnvironment(project: Project, root: string): NodeJS.ProcessEnv {
  removeStaleBytecode(project);
  const { lineage } = project;
  const top = lineage.at(-1) ?? root;
  const venv = findVenv(...lineage, ...foldersAround(project.path).map((path) => join(root, path)));
  const tools = [venv && join(venv, 'bin'), ...lineage.map((folder) => join(folder, 'node_modules/.bin'))];
  return {
    // Runners that see CI neither watch files nor write new snapshots.
    CI: 'true',
    ...process.env,
    ...SETTINGS,
    PWD: top,
    PATH: [...tools, process.env.PATH].filter(Boolean).join(':'),
    ...(venv && { VIRTUAL_ENV: venv }),
    // Bytecode that is kept elsewhere could go stale unseen, as a copy's files are swapped.
    ...(top !== root && { ...ownOutput(project), PYTHONPYCACHEPREFIX: undefined }),
  };
}

/** A tool that was told to share its output between projects must not write a copy's over the user's. */
export function ownOutput(project: Project): Record<string, string> {
  return {
    ...(process.env.UV_PROJECT_ENVIRONMENT && { UV_PROJECT_ENVIRONMENT: join(project.folder, '.venv') }),
    ...(project.has('Cargo.toml') && { CARGO_TARGET_DIR: join(project.folder, 'target') }),
  };
}
