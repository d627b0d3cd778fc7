import { join } from 'node:path';
import type { Project } from './project.ts';
import { findVenv, hasStaleBytecode, importRoots } from './python.ts';

const SETTINGS = {
  NO_COLOR: '1',
  FORCE_COLOR: undefined,
  PYTHONDONTWRITEBYTECODE: '1',
  // Inside `node --test` this is set, and a nested run would pass without running anything.
  NODE_TEST_CONTEXT: undefined,
  // Inside a git hook these are set, and would point a check's own git commands at the user's repository.
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
};

/** The environment of a check in `project`, which is the checkout at `root`, or a worktree or copy of it. */
export function checkEnvironment(project: Project, root: string): NodeJS.ProcessEnv {
  const venv = findVenv(project.folder) ?? findVenv(root);
  const tools = [venv && join(venv, 'bin'), join(project.folder, 'node_modules/.bin')];
  return {
    // Runners that see CI neither watch files nor write new snapshots.
    CI: 'true',
    ...process.env,
    ...SETTINGS,
    PWD: project.folder,
    PATH: searchPath([...tools, process.env.PATH]),
    ...(venv && { VIRTUAL_ENV: venv }),
    // No bytecode can be found under this folder, so all is compiled afresh.
    ...(hasStaleBytecode(project) && { PYTHONPYCACHEPREFIX: '/dev/null/polaris' }),
    ...(project.folder !== root && redirections(project)),
  };
}

/** What keeps tools that were set up for the user's checkout at work on another one. */
export function redirections(project: Project): Record<string, string> {
  const roots = importRoots(project);
  return {
    ...(roots.length > 0 && { PYTHONPATH: searchPath([...roots, process.env.PYTHONPATH]) }),
    ...(process.env.UV_PROJECT_ENVIRONMENT && { UV_PROJECT_ENVIRONMENT: join(project.folder, '.venv') }),
    ...(project.has('Cargo.toml') && { CARGO_TARGET_DIR: join(project.folder, 'target') }),
  };
}

function searchPath(entries: (string | undefined)[]): string {
  return entries.filter(Boolean).join(':');
}
