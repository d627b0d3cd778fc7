import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gitList } from '../../git/git.ts';
import { gitFolder } from '../../git/snapshot.ts';
import { readText } from '../../text/files.ts';
import { MB } from '../../text/units.ts';

const MAX_MANIFEST_BYTES = 4 * MB;

/** The files of a checkout, as detectors and test runners ask about them. Paths start at its top folder. */
export class Project {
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

  /** A file's text, which is empty if there is no such file. */
  read(path: string): string {
    return readText(join(this.folder, path), MAX_MANIFEST_BYTES) ?? '';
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
