import { posix } from 'node:path';
import { standsForFolder } from '../indexing/module-name.ts';

// Words of an import that say where to start, not what to find.
const ANCHORS = new Set(['crate', 'self', 'super']);

/**
 * Whether `specifier`, as written in the file `from`, may mean the file `target`.
 * No build system is consulted: a relative path is resolved, and any other is matched by its last segments.
 */
export function mayImport(from: string, specifier: string, target: string): boolean {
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
  const { dir, ext } = posix.parse(path);
  return [withoutExtension(path), ...(standsForFolder(path) || ext === '.go' ? [dir || '.'] : [])];
}

function withoutExtension(path: string): string {
  return path.replace(/(?<=[^/.])\.\w+$/, '');
}

/** Whether the shorter list ends the longer. Case and separators vary: `MyApp.UserStore` is `my_app/user_store`. */
function endAlike(left: string[], right: string[]): boolean {
  const shared = Math.min(left.length, right.length);
  const tail = (segments: string[]) => segments.slice(-shared).join('/').replace(/[_-]/g, '').toLowerCase();
  return shared > 0 && tail(left) === tail(right);
}
