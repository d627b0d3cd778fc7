import { isAbsolute, posix, relative } from 'node:path';
import type { IndexedFile } from '../store/index/files.ts';
import type { Context } from '../context.ts';

export interface Filter {
  /** Globs, files or folders. A file must match one of them, and none that starts with `!`. */
  paths?: readonly string[];
  languages?: readonly string[];
}

export type FileSelector = (files: IndexedFile[]) => IndexedFile[];

/** A glob is read from the current folder or, if it matches nothing there, from the root. */
export async function fileSelector({ root, cwd }: Context, { paths = [], languages }: Filter): Promise<FileSelector> {
  const wanted = languages && new Set(languages.includes('typescript') ? [...languages, 'tsx'] : languages);
  const ofLanguage: FileSelector = (files) => files.filter(({ language }) => wanted?.has(language) ?? true);
  if (paths.length === 0) return ofLanguage;

  const { atAnyDepth, covering } = await import('../text/glob.ts');
  function matching(files: IndexedFile[], given: string): IndexedFile[] {
    const glob = (isAbsolute(given) ? relative(cwd, given) || '.' : given).replace(/(?<=.)\/+$/, '');
    const readings = /\/|^\.\.?$/.test(glob)
      ? [posix.join(relative(root, cwd), glob), posix.normalize(glob)]
      : [atAnyDepth(glob)];
    const matches = readings.map(covering).map((covers) => files.filter(({ path }) => covers(path)));
    return matches.find((found) => found.length > 0) ?? [];
  }

  return (files) => {
    const including = paths.filter((glob) => !glob.startsWith('!'));
    const excluded = new Set(paths.flatMap((glob) => (glob.startsWith('!') ? matching(files, glob.slice(1)) : [])));
    const included = including.length > 0 ? new Set(including.flatMap((glob) => matching(files, glob))) : files;
    return ofLanguage([...included].filter((file) => !excluded.has(file)));
  };
}
