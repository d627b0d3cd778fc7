import picomatch from 'picomatch';
import { isWithin } from './paths.ts';

/** What a glob means, everywhere: it covers the paths that it matches or spells out, and all that lies in them. */
export function covering(glob: string): (path: string) => boolean {
  const pattern = glob.replace(/^\.?\/|\/$/g, '') || '.';
  const isMatch = picomatch(pattern === '.' ? '**' : [pattern, `${pattern}/**`], { dot: true, nonegate: true });
  // A real name may hold a glob's characters, as app/[id]/ and app/(shop)/ do.
  return (path) => isWithin(pattern, path) || isMatch(path);
}

/** As in .gitignore, a glob with no slash before its end is then a name in any folder. */
export function atAnyDepth(glob: string): string {
  return /\/./.test(glob) ? glob : `**/${glob}`;
}

/** Whether one of these globs covers a path, and none that starts with `!`. */
export function matchesAny(globs: readonly string[], path: string): boolean {
  const covers = (glob: string) => covering(glob.replace(/^!/, ''))(path);
  const [denied, wanted] = [globs.filter((glob) => glob[0] === '!'), globs.filter((glob) => glob[0] !== '!')];
  return (wanted.length > 0 ? wanted.some(covers) : denied.length > 0) && !denied.some(covers);
}
