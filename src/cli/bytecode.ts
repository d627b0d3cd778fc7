import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';

// Compiling the bundle would be a quarter of a search's time, so the build does it ahead. Node's own compile cache
// needs version 22 and somewhere to write, and saves half as much.

const requirePackage = createRequire(import.meta.url);
const chunks = new Map<string, { exports: unknown }>();

/** Bytecode fits only the engine that made it. Any other finds no file, and compiles the source. */
export const bytecodeOf = (file: string) => `${file}.${process.versions.v8}-${process.arch}.bytecode`;

export function compile(file: string): Script {
  const bytecode = bytecodeOf(file);
  return new Script(`(function (exports, require, module, __filename, __dirname) {${readFileSync(file, 'utf8')}\n})`, {
    filename: file,
    cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
  });
}

/** `require`, for the chunks in dist/. */
export function load(name: string): unknown {
  if (!name.startsWith('./')) return requirePackage(name);
  let chunk = chunks.get(name);
  if (!chunk) {
    const file = join(import.meta.dirname, name);
    chunks.set(name, (chunk = { exports: {} }));
    const run: unknown = compile(file).runInThisContext();
    if (typeof run !== 'function') throw new TypeError(`${file} is not a chunk`);
    Reflect.apply(run, undefined, [chunk.exports, load, chunk, file, import.meta.dirname]);
  }
  return chunk.exports;
}
