import { closeSync, existsSync, openSync, readdirSync, readSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Project } from '../projects/project.ts';

/** Python trusts bytecode whose source has the same size and second, so it can miss an edit made just after a run. */
export function removeStaleBytecode(project: Project): void {
  const folders = new Set(project.files.filter((path) => path.endsWith('.py')).map(dirname));
  for (const folder of folders) {
    const cache = join(project.folder, folder, '__pycache__');
    for (const name of existsSync(cache) ? readdirSync(cache) : [])
      if (isStale(join(cache, name), join(cache, '..', `${name.split('.')[0]}.py`))) rmSync(join(cache, name));
  }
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
