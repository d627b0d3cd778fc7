import { dirname, join } from 'node:path';
import { oneLine } from '../../../text/printable.ts';
import type { ChangeOnDisk } from '../../../change/change.ts';
import { errorMessage } from '../../../errors.ts';
import { memoized } from '../judging/similarity.ts';
import { type GateFile, gateFileOf } from './files.ts';
import { FORMATS } from './formats.ts';
import { type Resolver, runsOf, type ToolRun } from './runs.ts';
import { SCRIPT_READERS, type Scripts } from './scripts.ts';

type Side = 'before' | 'after';

const SCRIPT_FILES: Record<string, string> = { make: 'Makefile', just: 'justfile' };

export async function dataOf(
  path: string,
  text: string | undefined,
  { format }: GateFile,
): Promise<{ data?: unknown; error?: string }> {
  try {
    return text === undefined ? {} : { data: await FORMATS[format](text, path) };
  } catch (error) {
    return { error: oneLine(errorMessage(error), 100) };
  }
}

/** The runs in some of a file's scripts, as they are after the change. */
export async function runsIn(
  scripts: Scripts,
  names: readonly string[],
  path: string,
  change: ChangeOnDisk,
): Promise<ToolRun[]> {
  const runs = names.map(async (name) =>
    runsOf((await scripts.get(name)?.()) ?? [], resolverFor(path, 'after', change)),
  );
  return (await Promise.all(runs)).flat();
}

async function scriptsOf(path: string, side: Side, change: ChangeOnDisk): Promise<Scripts> {
  const changed = change.files.find((file) => file.path === path);
  const text = changed ? changed[side] : change.read(path);
  const kind = gateFileOf(path, text ?? '');
  if (text === undefined || !kind?.scripts) return new Map();
  return SCRIPT_READERS[kind.scripts]((await dataOf(path, text, kind)).data);
}

/** What may stand for a pipeline's old runs: those of all pipelines, but for other programs that ran already. */
export async function pipelineRuns(olds: readonly ToolRun[], change: ChangeOnDisk): Promise<ToolRun[]> {
  const [before, after] = await allPipelineRuns(change);
  const others = new Set(before.map(({ program }) => program));
  for (const { program } of olds) others.delete(program);
  return after.filter(({ program }) => !others.has(program));
}

const allPipelineRuns = memoized((change: ChangeOnDisk) => {
  const runsOn = async (side: Side, paths: readonly string[]) => {
    const pipelines = paths.filter((path) => gateFileOf(path)?.scripts === 'pipelineSteps');
    const runs = pipelines.map(async (path) => {
      const read = (await scriptsOf(path, side, change)).get('pipeline');
      return runsOf((await read?.()) ?? [], resolverFor(path, side, change));
    });
    return (await Promise.all(runs)).flat();
  };
  return Promise.all([runsOn('before', change.pathsBefore), runsOn('after', change.pathsAfter)]);
});

export function resolverFor(path: string, side: Side, change: ChangeOnDisk): Resolver {
  const folder = /(package\.json|akefile|ustfile)$/.test(path) ? dirname(path) : '.';
  return async (runner, name) => {
    const [file, script] = runner === 'sh' ? [name, 'script'] : [SCRIPT_FILES[runner] ?? 'package.json', name];
    const scripts = await scriptsOf(join(folder, file), side, change);
    if (!script.endsWith('*')) return scripts.get(script)?.();
    const matching = [...scripts].filter(([each]) => each.startsWith(script.replace(/\*+$/, '')));
    return (await Promise.all(matching.map(([, read]) => read()))).flat();
  };
}
