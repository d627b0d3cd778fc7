import type { ChangedFile, ChangeOnDisk } from '../../../change/change.ts';
import { DIALECTS, parseSource, type SourceFile } from '../languages/parse.ts';
import { discoveryOf, isTestCode, stemOf, testLanguageOf } from '../paths.ts';
import { type Inventory, takeInventory } from './inventory.ts';
import { skim, type Stretch } from './skim.ts';
import { readSupport } from './support.ts';

export interface Sides {
  readonly before: Inventory;
  readonly after: Inventory;
  /** The files that could be parsed before the change, and no longer can. */
  readonly unreadable: readonly string[];
}

interface Versions {
  readonly file: ChangedFile;
  readonly before?: SourceFile;
  readonly after?: SourceFile;
  readonly stretches: readonly (readonly Stretch[])[];
}

const FRAMEWORK_IMPORT = /^(import|const) [^'"=]*\b(expect|assert|it|test|describe)\b[^'"]*(from |require\()['"]\..*/gm;

/** Reads the tests on both sides of a change. Most are untouched, so those are read only if what they rely on has changed. */
export async function readSides(change: ChangeOnDisk, checkpoint: () => Promise<void>): Promise<Sides> {
  const files = testCodeIn(change.files);
  const support = await readSupport(files, change);
  const skimmed = await Promise.all(files.map((file) => parseVersions(file, true)));
  const sides = await inventories(skimmed, support, checkpoint);
  const stale = skimmed.filter((versions) => !isSettled(versions, sides));
  if (stale.length === 0) return sides;
  const reread = skimmed.map(async (each) => (stale.includes(each) ? parseVersions(each.file, false) : each));
  return inventories(await Promise.all(reread), support, checkpoint);
}

/** The test code, and any other file from which it imports one of the framework's functions. */
function testCodeIn(files: readonly ChangedFile[]): ChangedFile[] {
  const holdsTests = ({ path, before = '', after = '' }: ChangedFile) => {
    const language = testLanguageOf(path);
    if (!language) return false;
    const { inlineTests, testOpening } = DIALECTS[language];
    const has = (sign: RegExp) => before.search(sign) >= 0 || after.search(sign) >= 0;
    if (inlineTests) return /test/.test(path) || has(inlineTests);
    return isTestCode(path) || (discoveryOf(path) > 0 && has(new RegExp(testOpening.source, 'm')));
  };
  const imports = files.filter(holdsTests).flatMap(({ after = '' }) => after.match(FRAMEWORK_IMPORT) ?? []);
  const isImported = ({ path }: ChangedFile) =>
    testLanguageOf(path) && imports.some((line) => line.split(/[./'"]/).includes(stemOf(path)));
  return files.filter((file) => holdsTests(file) || isImported(file));
}

async function parseVersions(file: ChangedFile, skims: boolean): Promise<Versions> {
  const { path, before = '', after = '' } = file;
  const language = testLanguageOf(path);
  const [old, current] = skims && language ? skim(before, after, DIALECTS[language].testOpening) : [];
  return {
    file,
    before: await parseSource(path, old?.text ?? before),
    after: await parseSource(path, current?.text ?? after),
    stretches: [old?.stretches ?? [], current?.stretches ?? []],
  };
}

async function inventories(
  versions: readonly Versions[],
  support: readonly SourceFile[],
  checkpoint: () => Promise<void>,
): Promise<Sides> {
  const readable = versions.flatMap(({ before, after }) => (before && after ? { before, after } : []));
  const inventoryOf = async (side: 'before' | 'after') => {
    await checkpoint();
    const files = readable.map((each) => each[side]);
    return takeInventory(files, support);
  };
  return {
    before: await inventoryOf('before'),
    after: await inventoryOf('after'),
    unreadable: versions.filter(({ before, after }) => before && !after).map(({ file }) => file.path),
  };
}

/** Whether the tests that were cut out are still tests, in the same context on both sides. */
function isSettled({ file: { path }, stretches }: Versions, sides: Sides): boolean {
  const [before = [], after = []] = [sides.before, sides.after].map((inventory, side) => {
    const tests = inventory.units.filter(({ file, isTest }) => isTest && file.path === path);
    return (stretches[side] ?? []).map(({ start, end, cut }) => {
      const first = tests.find(({ offset }) => offset >= start && offset < end);
      return first && cut + inventory.contextOf(cut, first);
    });
  });
  return before.length === after.length && before.every((context) => context !== undefined && after.includes(context));
}
