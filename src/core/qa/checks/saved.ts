import { createHash } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { git } from '../../git/git.ts';
import { VERSION } from '../../installation.ts';
import { replaceFile } from '../../store/replace-file.ts';
import { changedAt, readText } from '../../text/files.ts';
import { parseJson } from '../../text/json.ts';
import { DAY, MB } from '../../text/units.ts';
import { foldersAround } from '../projects/project.ts';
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
  private folder: Promise<string> | undefined;

  constructor(
    private readonly root: string,
    /** Whatever else sets these runs apart, such as a sandbox. */
    private readonly setting: unknown,
  ) {}

  async find(digest: string, check: Check): Promise<CheckResult | undefined> {
    const file = await this.fileOf(digest, check);
    if ((statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < Date.now() - KEPT.ms) return undefined;
    return checkResultSchema.safeParse(parseJson(readText(file, MAX_BYTES) ?? '')).data;
  }

  /** A timeout or a missing program says more of the machine than of the files. */
  async save(digest: string, check: Check, result: CheckResult): Promise<void> {
    if (result.status === 'timed_out' || result.status === 'missing' || (result.denials && result.status !== 'passed'))
      return;
    const file = await this.fileOf(digest, check);
    replaceFile(file, JSON.stringify({ ...result, atBase: undefined }));
    const paths = readdirSync(dirname(file)).map((name) => join(dirname(file), name));
    const newestFirst = paths.length > KEPT.files ? paths.sort((a, b) => changedAt(b) - changedAt(a)) : [];
    for (const path of newestFirst.slice(KEPT.files)) rmSync(path, { force: true });
  }

  private async fileOf(digest: string, { command, cwd = '.', results, only }: Check): Promise<string> {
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
    this.folder ??= git(this.root, ['rev-parse', '--git-common-dir']).then((path) =>
      resolve(this.root, path, 'polaris/results'),
    );
    return join(await this.folder, `${createHash('sha256').update(key).digest('hex').slice(0, 32)}.json`);
  }
}
