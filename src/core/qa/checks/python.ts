import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import which from 'which';
import type { Project } from './project.ts';

const VENV_NAMES = ['.venv', 'venv', 'env'];

export function findVenv(folder: string): string | undefined {
  return VENV_NAMES.map((name) => join(folder, name)).find(
    (venv) => existsSync(join(venv, 'pyvenv.cfg')) || existsSync(join(venv, 'bin/python')),
  );
}

/** How to start a Python tool. The project's venv is on a check's PATH, so no command needs to name it. */
export function pythonTool(project: Project, tool: string): string {
  const venv = findVenv(project.folder);
  if (project.has('uv.lock') && !(venv && existsSync(join(venv, 'bin', tool))))
    return `uv run --frozen python -m ${tool}`;

  const path = [venv && join(venv, 'bin'), process.env.PATH].filter(Boolean).join(':');
  const [python, program] = ['python3', tool].map((name) => which.sync(name, { path, nothrow: true }));
  // As a module, pytest can import from the top folder. But a tool that pipx installed is no module of this Python.
  const standsAlone = program && dirname(program) !== dirname(python ?? '');
  const needsVenv = venv && tool === 'pytest' && !program?.startsWith(venv);
  return standsAlone && !needsVenv ? tool : `python3 -m ${tool}`;
}

/** The folders that an editable install of the project would put on Python's path. */
export function importRoots(project: Project): string[] {
  const packages = project.files.filter((path) => /(?:^|\/)(?:pyproject\.toml|setup\.py)$/.test(path)).map(dirname);
  return [...new Set(packages)].map((folder) =>
    join(project.folder, folder, project.has(join(folder, 'src')) ? 'src' : ''),
  );
}

/** Python trusts bytecode whose source has the same size and second, so it can miss an edit made just after a run. */
export function hasStaleBytecode(project: Project): boolean {
  const folders = new Set(project.files.filter((path) => path.endsWith('.py')).map(dirname));
  return [...folders].some((folder) => {
    const cache = join(project.folder, folder, '__pycache__');
    const names = existsSync(cache) ? readdirSync(cache) : [];
    return names.some((name) => isStale(join(cache, name), join(cache, '..', `${name.split('.')[0]}.py`)));
  });
}

function isStale(bytecode: string, source: string): boolean {
  const [compiled, edited] = [bytecode, source].map((path) => statSync(path, { throwIfNoEntry: false }));
  if (!compiled?.isFile() || !edited || compiled.mtimeMs > edited.ctimeMs) return false;
  // PEP 552: a magic number, flags, and then either the source's time and size or its hash.
  const header = Buffer.alloc(16);
  const file = openSync(bytecode, 'r');
  readSync(file, header);
  closeSync(file);
  return header.readUInt32LE(4) !== 0 || header.readUInt32LE(8) === Math.floor(edited.mtimeMs / 1000);
}
