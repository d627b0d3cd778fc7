import {
  existsSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { escapePattern } from '../text/pattern.ts';
import { MB } from '../text/units.ts';
import { runTool } from './system.ts';

/** The files in which installers write down where the project is: launchers, and the hooks of an editable install. */
const NAMES_THE_PROJECT =
  '*/bin/* */.bin/* *.pth *.egg-link */_*editable*.py */direct_url.json */pyvenv.cfg */.pnpm-workspace-state*.json */.env*'.split(
    ' ',
  );

/** These say whose machine it is, even if the project is the home folder. */
const FIXED = /^(?:HOME|TMPDIR|XDG_\w+|POLARIS_\w+|GIT_CONFIG\w*)$/;

/** Which files may name the checkout. Dependencies are too many to read them all. */
export type Relocated = 'launchers' | 'all';

/** Turns paths that lead into the user's checkout into those that lead into a workspace. */
export class Relocation {
  private readonly pattern: RegExp;

  constructor(private readonly moves: ReadonlyMap<string, string>) {
    // A place that is there already stays, for a workspace that lies inside the checkout.
    const places = [...moves.keys(), ...moves.values()].sort((a, b) => b.length - a.length);
    this.pattern = new RegExp(`(?<![\\w.-])(?:${places.map(escapePattern).join('|')})(?![\\w.-])`, 'g');
  }

  ofText(text: string): string {
    return text.replace(this.pattern, (place) => this.moves.get(place) ?? place);
  }

  ofEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    // A folder of tools that git ignores is not in the workspace, and is only read.
    const ofTools = (folder: string) => (existsSync(this.ofPath(folder) || '.') ? this.ofPath(folder) : folder);
    const moved = (name: string, value: string) =>
      value
        .split(':')
        .map((part) => (name === 'PATH' ? ofTools(part) : this.ofPath(part)))
        .join(':');
    return Object.fromEntries(
      Object.entries(env).map(([name, value]) => [name, value && !FIXED.test(name) ? moved(name, value) : value]),
    );
  }

  /** Mends the links and the paths in `copy`, which has been made of `source`. */
  async ofCopy(source: string, copy: string, which: Relocated = 'launchers'): Promise<void> {
    const names = (which === 'all' ? ['*'] : NAMES_THE_PROJECT).flatMap((pattern) => ['-o', '-path', pattern]);
    const found = lstatSync(copy).isDirectory()
      ? (await runTool('find', [copy, '!', '-type', 'd', '(', '-type', 'l', ...names, ')', '-print0'])).stdout
          .toString()
          .split('\0')
      : [copy];
    for (const path of found.filter(Boolean)) {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (stats?.isSymbolicLink()) this.ofLink(resolve(source, relative(copy, path)), path);
      else if (stats?.isFile() && stats.size < MB) this.ofFile(path);
    }
  }

  /** Has the link `copy` lead where the link `source` does, or to the workspace's own version of that. */
  ofLink(source: string, copy: string): void {
    const text = readlinkSync(copy);
    const target = this.ofText(resolve(dirname(source), text));
    if (target === resolve(dirname(copy), text)) return;
    rmSync(copy);
    symlinkSync(target, copy);
  }

  /** It may reach the checkout through a symlink. */
  private ofPath(text: string): string {
    const real = text.startsWith('/') && this.ofText(text) === text && existsSync(text) ? realpathSync(text) : text;
    return this.ofText(real) === real ? text : this.ofText(real);
  }

  private ofFile(path: string): void {
    const content = readFileSync(path);
    const text = content.toString();
    if (content.includes(0) || this.ofText(text) === text) return;
    const { mode } = statSync(path);
    rmSync(path);
    writeFileSync(path, this.ofText(text), { mode });
  }
}
