import type { ChangedFile } from '../../../change/change.ts';
import { type Code, findAll, isBinding, part, render, wordsOf } from '../code/code.ts';
import { parseSource } from '../languages/parse.ts';
import { isTestCode, stemOf, testLanguageOf } from '../paths.ts';
import type { Unit } from '../reading/model.ts';

/** What a change took out of the code under test. */
export interface Retirement {
  /** Functions, classes, fields and options that are no longer defined, and were not just renamed. */
  readonly names: ReadonlySet<string>;
  /** The stems of deleted source files. */
  readonly modules: ReadonlySet<string>;
}

export const NO_RETIREMENT: Retirement = { names: new Set(), modules: new Set() };

interface Definition {
  readonly name: string;
  /** Its code without its name, if there is enough of it to be recognised. */
  readonly shape?: string;
}

export async function readRetirement(files: readonly ChangedFile[]): Promise<Retirement> {
  const sources = files.filter(({ path }) => testLanguageOf(path) && (path.endsWith('.rs') || !isTestCode(path)));
  const definedOn = async (side: 'before' | 'after') => {
    const parsed = await Promise.all(sources.map((file) => parseSource(file.path, file[side] ?? '')));
    return parsed.flatMap((file) => (file ? definitionsIn(file.root) : []));
  };
  const [before, after] = [await definedOn('before'), await definedOn('after')];
  const [oldNames, newNames] = [before, after].map((side) => new Set(side.map(({ name }) => name)));
  const newShapes = new Set(after.filter(({ name }) => !oldNames?.has(name)).flatMap(({ shape }) => shape ?? []));
  const gone = before.filter(({ name, shape = '' }) => !newNames?.has(name) && !newShapes.has(shape));
  const names = new Set(gone.map(({ name }) => name));

  const isRetired = ({ before = '', after }: ChangedFile) =>
    after === undefined && [...names].some((name) => before.includes(name));
  return { names, modules: new Set(sources.filter(isRetired).map(({ path }) => stemOf(path))) };
}

/** Local variables are left out, and so are Rust's tests. */
function definitionsIn(node: Code): Definition[] {
  const { kind, name, parts } = node;
  const [target, value] = [part(node, 0), part(node, 1)];
  if (node.marks?.some((mark) => /^(\w+\.)?test\(|^cfg\(true/.test(render(mark)))) return [];
  if (kind === 'function') {
    const fields = findAll(
      value,
      (each) => each.kind === 'assign' && /^(self|this)\.\w+$|^@/.test(render(part(each, 0))),
    );
    const own = name ? [{ name, shape: value.size > 2 ? render(value) : undefined }] : [];
    return [...own, ...fields.map((field) => ({ name: part(field, 0).name.replace('@', '') }))];
  }
  if (isBinding(node) && target.name && value.kind !== 'import') {
    const shape = value.kind === 'function' ? render(part(value, 1)) : undefined;
    return [{ name: target.name, shape }, ...definitionsIn(value)];
  }
  const own = /^(group|definition|pair)$/.test(kind) && name ? [{ name }] : [];
  return [...own, ...parts.flatMap(definitionsIn)];
}

/** The retired name that some code uses, if any. */
export function retiredIn(roots: readonly Code[], { names }: Retirement): string | undefined {
  if (names.size === 0) return undefined;
  const locals = roots.flatMap((root) => findAll(root, isBinding));
  const own = new Set(locals.map((local) => part(local, 0)).flatMap(({ kind, name }) => (kind === 'name' ? name : [])));
  // An option may be named by a string, as in `config["MAX_SIZE"]`.
  const words = [...wordsOf(...roots)].map((word) => word.replace(/^"(?=\w+(_|[a-z][A-Z]))/, ''));
  return words.find((word) => names.has(word) && !own.has(word));
}

export function retiredWith(test: Unit, retirement: Retirement): string | undefined {
  const stem = stemOf(test.file.path);
  const used = [test.body, ...test.assertions.flatMap(({ resolved }) => resolved)];
  const subjects = test.suites.map((title) => title.replace(/^.*\.|^#|\(\)$/gs, ''));
  const titled = subjects.find((subject) => retirement.names.has(subject));
  return retiredIn(used, retirement) ?? titled ?? (retirement.modules.has(stem) ? stem : undefined);
}
