import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gitFolder } from '../git/folder.ts';
import { gitList } from '../git/git.ts';
import { changedAt, isFile, mayRead, readText } from '../text/files.ts';
import { escapePattern } from '../text/pattern.ts';
import { KB } from '../text/units.ts';
import { isSecretFile, isSecretName } from './names.ts';

const MASK = '[secret]';

const MAX_FILE_BYTES = 256 * KB;
const MAX_LOOKED_AT = 2000;
/** What looks like a key in these is a package's example. */
const NOT_THE_USERS = /(?:^|\/)(?:node_modules|vendor|deps|target|__pycache__|\.(?:git|tox|nox|yarn|polaris))\/$/;
const SETTING =
  /([\w.-]+)["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|([^\s"',{[|>]\S*)((?:[ \t]+[^\s#=:]+(?!\S))*))/g;
const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/@]+)@/g;
/** What a key looks like under any name: a long run of letters and digits with no word in it, as in a PEM file. */
const RANDOM = /(?<![\w+/-])(?=[\w+/-]*\d)(?=[\w+/-]*[a-z])(?![\w+/-]*\/[a-z]{3,}\/)[\w+-][\w+/-]{31,}=*/gi;

/** The credentials in the user's environment and files. */
export class Secrets {
  private readonly pattern: RegExp | undefined;
  private changedAt = 0;

  constructor(
    private readonly values: readonly string[],
    /** The files in the checkout that usually hold them, and that git does not track. */
    readonly files: readonly string[] = [],
  ) {
    const forms = values.flatMap((value) => [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value)]);
    const longestFirst = [...new Set(forms)].sort((a, b) => b.length - a.length);
    this.pattern = values.length > 0 ? new RegExp(longestFirst.map(escapePattern).join('|'), 'g') : undefined;
  }

  /** `settings` are more variables, such as those that the user's config gives to agents. */
  static async find(root: string, settings: readonly Readonly<Record<string, string | undefined>>[]): Promise<Secrets> {
    const untracked = gitFolder(root) ? await gitList(root, ['ls-files', '-z', '--others', '--directory']) : ['.env'];
    const files = untracked
      .flatMap((entry) => (entry.endsWith('/') ? filesIn(root, entry) : entry))
      .filter((path) => isSecretFile(path) && isFile(join(root, path)));
    const variables = [process.env, ...settings].flatMap((each) => Object.entries(each));
    const values = variables.flatMap(([name, value = '']) => secretsOf(name, value));
    return new Secrets(values, files).refreshed(root);
  }

  /** With whatever the user has saved in those files by now. */
  refreshed(root: string): Secrets {
    const paths = this.files.map((path) => join(root, path));
    const latest = paths.reduce((sum, path) => sum + changedAt(path), 0);
    if (latest === this.changedAt) return this;
    const values = new Set([...this.values, ...paths.flatMap(secretsIn)]);
    return Object.assign(new Secrets([...values], this.files), { changedAt: latest });
  }

  get isEmpty(): boolean {
    return this.values.length + this.files.length === 0;
  }

  /** With those in one more file. */
  withFile(path: string): Secrets {
    return new Secrets([...this.values, ...secretsIn(path)], this.files);
  }

  /** The one function that all passes through before it is stored, committed or shown to an agent. */
  mask(text: string): string {
    return this.pattern ? text.replace(this.pattern, MASK) : text;
  }

  /** The same for every string in plain data. */
  maskAll<T>(data: T): T {
    if (!this.pattern || this.within(JSON.stringify(data) ?? '').length === 0) return data;
    const copy = structuredClone({ data });
    this.maskInPlace(copy);
    return copy.data;
  }

  within(text: string): string[] {
    return [...new Set(this.pattern && text.match(this.pattern))];
  }

  /** Whether a variable is one, by its name or by its value. */
  isIn(name: string, value = ''): boolean {
    return isSecretName(name) || this.within(value).length > 0;
  }

  private maskInPlace(holder: object): void {
    for (const [key, value] of Object.entries<unknown>({ ...holder })) {
      if (typeof value === 'string') Reflect.set(holder, key, this.mask(value));
      else if (typeof value === 'object' && value !== null) this.maskInPlace(value);
    }
  }
}

function secretsOf(name: string, value: string): string[] {
  const passwords = [...value.matchAll(URL_PASSWORD)].map(([, password = '']) => password);
  // A key of several lines may be printed in parts.
  const own = isSecretName(name) ? [value, ...(value.match(RANDOM) ?? [])] : [];
  return [...own, ...passwords].filter(isHardToGuess);
}

/** Masking `postgres` or `true` would garble every prompt, and hide nothing. */
function isHardToGuess(value: string): boolean {
  const isPlaceOrReference = /^(?:[~.]{1,2}\/|\/(?:Users|[a-z_.-]+)(?:\/|$)|\$[{(A-Z]|<.*>$)/.test(value);
  return (
    !isPlaceOrReference && (value.length >= 12 || (value.length >= 7 && /[a-z]/i.test(value) && /[^a-z]/i.test(value)))
  );
}

/** Empty for a file that has gone, is another user's, or is too large to be one. */
export function readSecretFile(file: string): string {
  return (mayRead(file) && statSync(file).size <= MAX_FILE_BYTES && readText(file, MAX_FILE_BYTES)) || '';
}

function secretsIn(file: string): string[] {
  const text = readSecretFile(file);
  const named = [...text.matchAll(SETTING)].flatMap(([, name = '', double, single, word = '', rest = '']) =>
    [double ?? single ?? word, word + rest].flatMap((value) => secretsOf(name, value)),
  );
  const passwords = [...text.matchAll(URL_PASSWORD)].map(([, password = '']) => password).filter(isHardToGuess);
  return [...named, ...passwords, ...(text.replaceAll('\\n', '\n').match(RANDOM) ?? [])];
}

/** Git does not look into a folder that it tracks nothing of. The shallowest files come first, up to a limit. */
function filesIn(root: string, folder: string): string[] {
  const found = [folder];
  for (const path of found) {
    if (found.length > MAX_LOOKED_AT) break;
    if (!path.endsWith('/') || NOT_THE_USERS.test(path) || !mayRead(join(root, path))) continue;
    const entries = readdirSync(join(root, path), { withFileTypes: true });
    if (entries.some(({ name }) => name === 'pyvenv.cfg' || name === 'CACHEDIR.TAG')) continue;
    for (const entry of entries) found.push(`${path}${entry.name}${entry.isDirectory() ? '/' : ''}`);
  }
  return found;
}
