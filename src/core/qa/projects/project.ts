import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, isAbsolute, join, normalize, relative } from 'node:path';
import { gitFolder } from '../../git/folder.ts';
import { gitList } from '../../git/git.ts';
import { isFile, readText } from '../../text/files.ts';
import { groupBy } from '../../text/group.ts';
import { foldersAround, isWithin } from '../../text/paths.ts';
import { MB } from '../../text/units.ts';

const MAX_FILE_BYTES = 4 * MB;

/** The files of a checkout, or of one project in it. Paths start at `folder`. */
export class Project {
  private byName: Map<string, string[]> | undefined;
  private readonly texts = new Map<string, string>();

  constructor(
    readonly folder: string,
    readonly files: readonly string[],
    /** The checkout that it lies in, and its path there. */
    readonly parent?: { checkout: Project; path: string },
  ) {}

  static async open(folder: string): Promise<Project> {
    if (!gitFolder(folder)) return new Project(folder, nearFiles(folder));
    return new Project(folder, await gitList(folder, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']));
  }

  /** From the checkout's top, whose own path is `.`. */
  get path(): string {
    return this.parent?.path ?? '.';
  }

  /** This folder and those above it in the checkout, the nearest first, as paths on disk. */
  get lineage(): string[] {
    return foldersAround(this.path).map((path) => join(this.parent?.checkout.folder ?? this.folder, path));
  }

  within(path: string): Project {
    if (path === '.') return this;
    const files = this.files.flatMap((file) => (isWithin(path, file) ? file.slice(path.length + 1) : []));
    return new Project(join(this.folder, path), files, { checkout: this, path });
  }

  has(...paths: string[]): boolean {
    return paths.some((path) => existsSync(join(this.folder, path)));
  }

  /** The one file that a tool means, which may name it from `cwd`, from a package's folder or by its bare name. */
  find(given: string, cwd = '.'): string | undefined {
    const path = isAbsolute(given) ? relative(this.folder, given) : normalize(given);
    const candidates = this.named(basename(path)).filter((file) => `/${file}`.endsWith(`/${path}`));
    const near = candidates.filter((file) => isWithin(cwd, file));
    const exact = [...(isAbsolute(given) ? [] : [join(cwd, path)]), path].find((each) => candidates.includes(each));
    return exact ?? [near, candidates].find(({ length }) => length === 1)?.[0];
  }

  named(name: string): string[] {
    this.byName ??= groupBy(this.files, (file) => basename(file));
    return this.byName.get(name) ?? [];
  }

  /** A file's text, which is empty if there is no such file or it is too large to be source. */
  read(path: string): string {
    const file = join(this.folder, path);
    const isReadable = () => isFile(file) && statSync(file).size <= MAX_FILE_BYTES;
    const text = this.texts.get(path) ?? ((isReadable() && readText(file, MAX_FILE_BYTES)) || '');
    this.texts.set(path, text);
    return text;
  }

  /** The first line of a file that has this text. */
  lineOf(path: string, text: string): number | undefined {
    const at = this.read(path).indexOf(text);
    return at < 0 ? undefined : this.read(path).slice(0, at).split('\n').length;
  }
}

/** Without git's ignore rules a deep walk would lose itself in dependencies. */
function nearFiles(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (!entry.isDirectory() || !/^(?:tests?|src)$/.test(entry.name)) return entry.name;
    return readdirSync(join(folder, entry.name), { recursive: true, encoding: 'utf8' }).map((path) =>
      join(entry.name, path),
    );
  });
}
