import { existsSync, readdirSync } from 'node:fs';
import { basename, join, normalize } from 'node:path';
import { gitList } from '../../git/git.ts';
import { gitFolder } from '../../git/folder.ts';
import { readText } from '../../text/files.ts';
import { MB } from '../../text/units.ts';

const MAX_MANIFEST_BYTES = 4 * MB;

/** The files of a checkout, as detectors and test runners ask about them. Paths start at its top folder. */
export class Project {
  private byName: Map<string, string[]> | undefined;

  constructor(
    readonly folder: string,
    readonly files: readonly string[],
  ) {}

  static async open(folder: string): Promise<Project> {
    if (!gitFolder(folder)) return new Project(folder, nearFiles(folder));
    return new Project(folder, await gitList(folder, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']));
  }

  has(...paths: string[]): boolean {
    return paths.some((path) => existsSync(join(this.folder, path)));
  }

  /** The one file that a tool means, which may name it from a package's folder or by its bare name. */
  find(given: string): string | undefined {
    const path = normalize(given);
    this.byName ??= groupByName(this.files);
    const candidates = this.byName.get(basename(path))?.filter((file) => `/${file}`.endsWith(`/${path}`)) ?? [];
    if (candidates.includes(path)) return path;
    return candidates.length === 1 ? candidates[0] : undefined;
  }

  /** A file's text, which is empty if there is no such file. */
  read(path: string): string {
    return readText(join(this.folder, path), MAX_MANIFEST_BYTES) ?? '';
  }
}

function groupByName(files: readonly string[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const file of files) {
    const namesakes = groups.get(basename(file)) ?? [];
    namesakes.push(file);
    groups.set(basename(file), namesakes);
  }
  return groups;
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
