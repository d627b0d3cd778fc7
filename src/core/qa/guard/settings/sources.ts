import { dirname, join } from 'node:path';
import { oneLine } from '../../../text/printable.ts';
import type { Change } from '../change.ts';
import { type GateFile, gateFileOf } from './files.ts';
import { FORMATS } from './formats.ts';
import { type Resolver, type Run, runsOf } from './runs.ts';
import { SCRIPT_READERS, type Scripts } from './scripts.ts';

type Side = 'before' | 'after';

export async function dataOf(
  path: string,
  text: string | undefined,
  { format }: GateFile,
): Promise<{ data?: unknown; error?: string }> {
  try {
    return text === undefined ? {} : { data: await FORMATS[format](text, path) };
  } catch (error) {
    return { error: oneLine(error instanceof Error ? error.message : String(error), 100) };
  }
}

/** The runs in some of a file's scripts, as they are after the change. */
export async function runsIn(scripts: Scripts, names: readonly string[], path: string, change: Change): Promise<Run[]> {
  const runs = names.map(async (name) =>
    runsOf((await scripts.get(name)?.()) ?? [], resolverFor(path, 'after', change)),
  );
  return (await Promise.all(runs)).flat();
}

async function scriptsOf(path: string, side: Side, change: Change): Promise<Scripts> {
  const changed = change.files.find((file) => file.path === path);
  const text = changed ? changed[side] : change.read(path);
  const kind = gateFileOf(path, text ?? '');
  if (text === undefined || !kind?.scripts) return new Map();
  return SCRIPT_READERS[kind.scripts]((await dataOf(path, text, kind)).data);
}

export async function pipelineRuns(change: Change): Promise<Run[]> {
  const paths = change.pathsAfter.filter((path) => /^\.(github|gitlab)/.test(path) && gateFileOf(path));
  const runs = paths.map(async (path) => runsIn(await scriptsOf(path, 'after', change), ['pipeline'], path, change));
  return (await Promise.all(runs)).flat();
}

export function resolverFor(path: string, side: Side, change: Change): Resolver {
  const folder = /(package\.json|akefile)$/.test(path) ? dirname(path) : '.';
  return async (runner, name) => {
    const [file, script] = runner === 'sh' ? [name, 'script'] : [runner === 'make' ? 'Makefile' : 'package.json', name];
    return (await scriptsOf(join(folder, file), side, change)).get(script)?.();
  };
}
