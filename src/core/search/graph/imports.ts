import { posix } from 'node:path';
import { standsForFolder } from '../../indexing/module-name.ts';
import { importsOf } from '../../store/index/files.ts';
import type { Corpus } from '../corpus.ts';

// Words of an import that say where to start, not what to find.
const ANCHORS = new Set(['crate', 'self', 'super']);

/** Which of the project's files each file imports. */
export class Imports {
  private readonly byLastName = new Map<string, number[]>();
  private readonly direct = new Map<number, number[]>();
  private readonly visible = new Map<number, Set<number>>();

  constructor(private readonly corpus: Corpus) {
    for (const { id, path } of corpus.files.values()) {
      for (const module of modulesOf(path)) {
        const name = plain(module.slice(module.lastIndexOf('/') + 1));
        if (!this.byLastName.get(name)?.push(id)) this.byLastName.set(name, [id]);
      }
    }
  }

  /** The files that `file` imports, and those that a folder's main file among them passes on. */
  of(file: number): ReadonlySet<number> {
    const passedOn = (each: number) => (standsForFolder(this.corpus.pathOf(each)) ? this.directOf(each) : []);
    const files = this.visible.get(file) ?? new Set(this.directOf(file).flatMap((each) => [each, ...passedOn(each)]));
    this.visible.set(file, files);
    return files;
  }

  private directOf(file: number): number[] {
    const files =
      this.direct.get(file) ??
      importsOf(this.corpus.index, file).flatMap((specifier) => this.resolve(this.corpus.pathOf(file), specifier));
    this.direct.set(file, files);
    return files;
  }

  private resolve(from: string, specifier: string): number[] {
    const whole = /^[./]+$/.test(specifier) ? `./${posix.dirname(from)}` : specifier;
    const last = posix.basename(whole);
    const names = [...whole.split(/[/.:\\]+/).slice(-3), withoutExtension(last), last, '.'];
    const candidates = new Set(names.flatMap((name) => this.byLastName.get(plain(name)) ?? []));
    return [...candidates].filter((file) => mayImport(from, specifier, this.corpus.pathOf(file)));
  }
}

/**
 * Whether `specifier`, as written in the file `from`, may mean the file `target`.
 * No build system is consulted: a relative path is resolved, and any other is matched by its last segments.
 */
function mayImport(from: string, specifier: string, target: string): boolean {
  const modules = modulesOf(target);
  if (/^\.\.?(\/|$)/.test(specifier)) {
    const resolved = posix.join(posix.dirname(from), specifier).replace(/\/$/, '');
    return modules.some((module) => module === resolved || module === withoutExtension(resolved));
  }
  const dots = /^\.+/.exec(specifier)?.[0].length;
  if (dots) {
    const resolved = posix.join(posix.dirname(from), '../'.repeat(dots - 1), ...specifier.split('.'));
    return modules.some(
      (module) => `${resolved}/`.startsWith(`${module}/`) && module.length >= posix.dirname(resolved).length,
    );
  }
  const named = specifier.endsWith(posix.extname(target) || '/') ? withoutExtension(specifier) : specifier;
  const segments = named.split(/[/.:\\]+/).filter((segment) => /\w/.test(segment) && !ANCHORS.has(segment));
  // The last segment may name something inside the module, as in `use store::open`.
  return [segments, segments.slice(0, -1)].some((wanted) =>
    modules.some((module) => endAlike(wanted, module.split('/'))),
  );
}

/** The names under which a file is imported. Go imports a folder; the others do through its main file. */
function modulesOf(path: string): string[] {
  const module = withoutExtension(path);
  return standsForFolder(path) || path.endsWith('.go') ? [module, posix.dirname(path)] : [module];
}

function withoutExtension(path: string): string {
  return path.replace(/(?<=[^/.])\.\w+$/, '');
}

/** Case and separators vary: `MyApp.UserStore` is `my_app/user_store`. */
function plain(name: string): string {
  return name.replace(/[_-]/g, '').toLowerCase();
}

/** Whether the shorter list ends the longer. */
function endAlike(left: string[], right: string[]): boolean {
  const shared = Math.min(left.length, right.length);
  const tail = (segments: string[]) => plain(segments.slice(-shared).join('/'));
  return shared > 0 && tail(left) === tail(right);
}
