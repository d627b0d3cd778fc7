import { createHash } from 'node:crypto';
import { existsSync, lstatSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { UnavailableError } from '../errors.ts';
import { makeFolder } from '../store/make-folder.ts';
import { readText } from '../text/files.ts';
import { parseJson } from '../text/json.ts';
import { oneLine } from '../text/printable.ts';
import { MB } from '../text/units.ts';
import type { Relocated, Relocation } from './relocation.ts';
import { isReachable, remove, runTool } from './system.ts';

/** Running the tests fills these, and changes no dependency by that. */
const CACHES = ['__pycache__', '.cache', '.vite', '.vite-temp', '.vitest', '.tmp'];

/** Both clone a file where the disk can: coreutils unasked. */
const COPY = process.platform === 'darwin' ? '-RPpc' : '-RPp';

/** A file that has gone meanwhile, or is another user's, could not be used in the checkout either. */
const HARMLESS = /No such file|Permission denied|preserv|^$/;

/** By a copy's path: where it came from, and the fingerprints of both. What was made in the workspace has no source. */
const recordSchema = z.record(
  z.string(),
  z.object({ source: z.optional(z.string()), theirs: z.optional(z.string()), ours: z.optional(z.string()) }),
);

/** Where each of some paths in a workspace is to be copied from. */
export type Sources = ReadonlyMap<string, string>;

/** Files and folders in a workspace that no tree holds. It knows when one has been altered, on either side. */
export class Copies {
  private record: z.output<typeof recordSchema>;

  /** The time of the record's `file` is when all were last as they should be. */
  constructor(
    private readonly folder: string,
    private readonly file: string,
  ) {
    this.record = recordSchema.safeParse(parseJson(readText(file, 16 * MB) ?? '')).data ?? {};
  }

  get paths(): string[] {
    return Object.keys(this.record);
  }

  /** It stands for all the sources, as they were when they were copied. */
  get sourcesFingerprint(): string {
    return digest(JSON.stringify(Object.values(this.record).flatMap(({ theirs }) => theirs ?? [])));
  }

  /** Those of `paths` that have been written to. With `sources`, also those that no longer come from there, or have changed there. */
  async altered(paths: readonly string[], sources?: Sources): Promise<string[]> {
    const theirs = paths.flatMap((path) => sources?.get(path) ?? []);
    const now = await this.fingerprints([...paths.map((path) => join(this.folder, path)), ...theirs]);
    return paths.filter((path) => {
      const { source, theirs, ours } = this.record[path] ?? {};
      if (!isReachable(this.folder, path) || now.get(join(this.folder, path)) !== ours) return true;
      return (
        sources !== undefined && source !== undefined && (sources.get(path) !== source || now.get(source) !== theirs)
      );
    });
  }

  forget(paths: readonly string[]): void {
    for (const path of paths) delete this.record[path];
  }

  async discard(paths: readonly string[]): Promise<void> {
    this.forget(paths);
    for (const path of paths) if (isReachable(this.folder, path)) await remove(join(this.folder, path));
  }

  /** Copies those that are not there. Returns whether there were any. */
  async bring(sources: Sources, relocation: Relocation, signal: AbortSignal, which?: Relocated): Promise<boolean> {
    const missing = [...sources].filter(
      ([path, source]) => !this.record[path] && existsSync(source) && isReachable(this.folder, path),
    );
    for (const [path, source] of missing) {
      const copy = join(this.folder, path);
      await remove(copy);
      makeFolder(dirname(copy));
      // A link to a file that is kept elsewhere would let a write through.
      const { stderr } = await runTool('cp', [COPY, realpathSync(source), copy], signal);
      const fault = stderr
        .toString()
        .split('\n')
        .find((line) => !HARMLESS.test(line));
      if (fault)
        throw new UnavailableError(
          `${path} could not be copied: ${oneLine(fault, 300)}`,
          'The disk may be full. To empty the workspaces: polaris-loop --clean',
        );
      if (lstatSync(copy, { throwIfNoEntry: false })) await relocation.ofCopy(realpathSync(source), copy, which);
      this.record[path] = { source };
    }
    return missing.length > 0;
  }

  /** Takes all as right as they are now, with those that have been `made` here. */
  async seal(made: readonly string[] = []): Promise<void> {
    for (const path of made) this.record[path] = {};
    writeFileSync(this.file, '{}');
    const entries = Object.entries(this.record);
    const now = await this.fingerprints(
      entries.flatMap(([path, { source }]) => [join(this.folder, path), ...(source ? [source] : [])]),
    );
    for (const [path, entry] of entries)
      Object.assign(entry, { ours: now.get(join(this.folder, path)), theirs: entry.source && now.get(entry.source) });
    writeFileSync(this.file, JSON.stringify(this.record));
  }

  /** Of the names below each path, with those of the files that are newer than the record given twice. */
  private async fingerprints(paths: readonly string[]): Promise<Map<string, string>> {
    if (paths.length === 0) return new Map();
    const caches = CACHES.flatMap((name) => ['-o', '-name', name]).slice(1);
    const test = ['(', ...caches, ')', '-prune', '-o', '-print0', '!', '-type', 'd', '-cnewer', this.file, '-print0'];
    const names = `\0${(await runTool('find', [...paths, ...test])).stdout.toString()}`;
    const starts = paths
      .map((path) => ({ path, at: names.indexOf(`\0${path}\0`) }))
      .filter(({ at }) => at >= 0)
      .sort((a, b) => a.at - b.at);
    return new Map(starts.map(({ path, at }, index) => [path, digest(names.slice(at, starts[index + 1]?.at ?? -1))]));
  }
}

function digest(text: string): string {
  return createHash('sha1').update(text).digest('hex');
}
