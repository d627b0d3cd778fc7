import { createHash } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { commonFolder } from '../../git/folder.ts';
import { VERSION } from '../../installation.ts';
import { replaceFile } from '../../store/replace-file.ts';
import { changedAt, readText } from '../../text/files.ts';
import { parseJson } from '../../text/json.ts';
import { foldersAround } from '../../text/paths.ts';
import { DAY, MB } from '../../text/units.ts';
import { findVenv } from '../projects/python.ts';
import type { Check } from './check.ts';
import { type CheckResult, checkResultSchema } from './result.ts';

const KEPT = { files: 100, ms: DAY };
const MAX_BYTES = 64 * MB;

/** Variables that differ between two shells, and that no test depends on. */
const INCIDENTAL = /^(?:_|SHLVL|(?:OLD)?PWD|COLUMNS|LINES|WINDOWID|(?:POLARIS|TERM|TMUX|SSH|XDG_SESSION|CLAUDE)\w*)$/;
/** What changes when dependencies are installed, or a local setting is edited. */
const INSTALLED = [
  'node_modules/.package-lock.json',
  'node_modules/.modules.yaml',
  'node_modules/.yarn-state.yml',
  'vendor',
  '.env',
  '.worktreeinclude',
];

/** The results of checks, each saved for its files, its command and its environment. */
export class SavedResults {
  constructor(
    private readonly root: string,
    /** Whatever else sets these runs apart, such as a sandbox. */
    private readonly setting: unknown,
  ) {}

  find(digest: string, check: Check): CheckResult | undefined {
    const file = this.fileOf(digest, check);
    if ((statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < Date.now() - KEPT.ms) return undefined;
    return checkResultSchema.safeParse(parseJson(readText(file, MAX_BYTES) ?? '')).data;
  }

  /** A timeout or a missing program says more of the machine than of the files. */
  save(digest: string, check: Check, result: CheckResult): void {
    if (result.status === 'timed_out' || result.status === 'missing' || (result.denials && result.status !== 'passed'))
      return;
    const file = this.fileOf(digest, check);
    replaceFile(file, JSON.stringify({ ...result, atBase: undefined }));
    const paths = readdirSync(dirname(file)).map((name) => join(dirname(file), name));
    const newestFirst = paths.length > KEPT.files ? paths.sort((a, b) => changedAt(b) - changedAt(a)) : [];
    for (const path of newestFirst.slice(KEPT.files)) rmSync(path, { force: true });
  }

  private fileOf(digest: string, { command, cwd = '.', results, only }: Check): string {
    const folders = foldersAround(cwd).map((path) => join(this.root, path));
    const venv = findVenv(...folders);
    const libraries = venv && existsSync(join(venv, 'lib')) ? readdirSync(join(venv, 'lib')) : [];
    const installed = [
      ...folders.flatMap((folder) => INSTALLED.map((path) => join(folder, path))),
      ...libraries.map((name) => join(venv ?? '', 'lib', name, 'site-packages')),
    ];
    const variables = Object.entries(process.env).filter(([name]) => !INCIDENTAL.test(name));
    const key = JSON.stringify([
      VERSION,
      this.setting,
      digest,
      command,
      cwd,
      results,
      only,
      variables.map(String).sort(),
      installed.map(changedAt),
    ]);
    const name = createHash('sha256').update(key).digest('hex').slice(0, 32);
    return join(commonFolder(this.root), 'polaris/results', `${name}.json`);
  }
}
