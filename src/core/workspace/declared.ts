import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parse as parseToml, TomlError } from 'smol-toml';
import { parentsOf } from '../git/paths.ts';
import { isFile, readText } from '../text/files.ts';
import { parseJson } from '../text/json.ts';
import { isWithin } from '../text/paths.ts';
import { MB } from '../text/units.ts';
import { compileExtensions, extensionSources } from './extensions.ts';
import { packagesIn, pipInstall, pipUninstall } from './pip.ts';

/**
 * What a project's manifests and lock files ask for, by their paths. Go, Cargo and Maven fetch theirs unasked.
 * A path that ends with a slash is a package's folder, and stands for the sources of its compiled extensions.
 */
export type Declared = Record<string, string[]>;

/** A command that installs, and the folder that it is run in. */
export interface Install {
  command: string;
  cwd: string;
}

interface Ecosystem {
  manifest: RegExp;
  /** By the file that shows which tool a folder uses, the first that fits. They refuse a lock file that is out of date. */
  installers: Record<string, string>;
  /** For a manifest with no such file above it. `added` is what it asks for anew. */
  otherwise(folder: string, path: string, added: readonly string[]): string | undefined;
}

const ECOSYSTEMS: Ecosystem[] = [
  {
    manifest: /^package\.json$/,
    installers: {
      'pnpm-lock.yaml': 'pnpm install --frozen-lockfile --prefer-offline',
      '.yarnrc.yml': 'yarn install --immutable',
      'yarn.lock': 'yarn install --frozen-lockfile',
      'bun.lock': 'bun install --frozen-lockfile',
      'bun.lockb': 'bun install --frozen-lockfile',
      'package-lock.json': 'npm ci --no-audit --no-fund --prefer-offline',
      'pnpm-workspace.yaml': 'pnpm install --no-frozen-lockfile --prefer-offline',
    },
    otherwise: () => 'npm install --no-audit --no-fund --no-package-lock --prefer-offline',
  },
  {
    manifest: /^(?:pyproject\.toml|requirements[\w.-]*\.txt)$/,
    installers: { 'uv.lock': 'uv sync --locked --inexact', 'poetry.lock': 'poetry install --no-interaction' },
    otherwise(folder, path, added) {
      const words = path.endsWith('.txt') ? ['-r', basename(path)] : ['--', ...added];
      return added.length > 0 ? pipInstall(folder, dirname(path), words) : undefined;
    },
  },
];

const NOT_THE_PROJECTS = /(?:^|\/)(?:_*fixtures?_*|testdata|templates?|node_modules|docs?)\//;

function ecosystemOf(path: string): Ecosystem | undefined {
  const name = basename(path);
  return ECOSYSTEMS.find(({ manifest, installers }) => manifest.test(name) || Object.hasOwn(installers, name));
}

export function declaresDependencies(path: string): boolean {
  return ecosystemOf(path) !== undefined && !NOT_THE_PROJECTS.test(path);
}

/** Reads those of `paths` that declare dependencies. A script or a version in a manifest is none. */
export function readDeclared(folder: string, paths: readonly string[], installed: Iterable<string> = []): Declared {
  const files = paths.filter((path) => declaresDependencies(path) && isFile(join(folder, path)));
  const entries = files
    .sort()
    .map((path) => [path, requirementsIn(basename(path), readText(join(folder, path), 256 * MB) ?? '')] as const);
  return {
    ...Object.fromEntries(entries.filter(([, requirements]) => requirements.length > 0)),
    ...extensionSources(folder, paths, installed),
  };
}

function requirementsIn(name: string, text: string): string[] {
  if (name === 'package.json')
    return entriesOf(parseJson(text))
      .filter(([key]) => /ependencies$|^(?:overrides|resolutions|workspaces|pnpm)$/.test(key))
      .flatMap(([key, value]) => entriesOf(value).map((entry) => `${key} ${JSON.stringify(entry)}`));
  if (name === 'pyproject.toml') return pythonRequirements(text);
  const lines = text.split(/\r?\n/);
  if (name.endsWith('.txt')) return lines.map((line) => line.replace(/(?:^|\s)#.*/, '').trim()).filter(Boolean);
  return [createHash('sha256').update(lines.join('\n')).digest('hex')];
}

export function pythonRequirements(text: string): string[] {
  try {
    const { project, 'dependency-groups': groups } = parseToml(text);
    const { dependencies, 'optional-dependencies': extras } = Object.fromEntries(entriesOf(project));
    const lists = [dependencies, ...[...entriesOf(extras), ...entriesOf(groups)].map(([, list]) => list)];
    return lists.flat().filter((each) => typeof each === 'string');
  } catch (error) {
    // The checks will say what is wrong with it.
    if (error instanceof TomlError) return [];
    throw error;
  }
}

function entriesOf(value: unknown): [string, unknown][] {
  return typeof value === 'object' && value !== null ? Object.entries(value) : [];
}

/** What takes the files in `folder` from the dependencies that are `installed` to those that are `wanted`. */
export function installsFor(folder: string, installed: Declared, wanted: Declared): Install[] {
  const changed = [...new Set([...Object.keys(installed), ...Object.keys(wanted)])].filter(
    (path) => JSON.stringify(installed[path]) !== JSON.stringify(wanted[path]) && existsSync(join(folder, path)),
  );
  const installs = changed.flatMap((path): Install[] => {
    if (path.endsWith('/')) return [{ command: compileExtensions(folder, path.slice(0, -1)), cwd: path }];
    const ecosystem = ecosystemOf(path);
    const around = [...parentsOf(path).reverse(), '.'];
    for (const cwd of around) {
      const [, command] =
        Object.entries(ecosystem?.installers ?? {}).find(([name]) => existsSync(join(folder, cwd, name))) ?? [];
      if (command) return [{ command, cwd }];
    }
    const command = ecosystem?.otherwise(
      folder,
      path,
      wanted[path]?.filter((each) => !installed[path]?.includes(each)) ?? [],
    );
    return command ? [{ command, cwd: dirname(path) }] : [];
  });
  const all = [...installs, ...pipRemovals(folder, installed, wanted)];
  return [...new Map(all.map((install) => [JSON.stringify(install), install])).values()];
}

/** No installer of Python's takes out a package that is no longer declared, unless it takes out the user's own tools too. */
function pipRemovals(folder: string, installed: Declared, wanted: Declared): Install[] {
  const isPython = (path: string) => /\.(?:toml|txt)$/.test(path);
  const kept = new Set(Object.entries(wanted).flatMap(([path, lines]) => (isPython(path) ? packagesIn(lines) : [])));
  return Object.entries(installed).flatMap(([path, lines]) => {
    const names =
      isPython(path) && existsSync(join(folder, dirname(path)))
        ? packagesIn(lines).filter((name) => !kept.has(name))
        : [];
    const command = names.length > 0 && pipUninstall(folder, dirname(path), names);
    return command ? { command, cwd: dirname(path) } : [];
  });
}

/** The project's own scripts that its install ran, where they may have generated any of these `ignored` paths. */
export function lifecycleScripts(folder: string, paths: Iterable<string>, ignored: readonly string[]): Install[] {
  return [...paths]
    .filter((path) => basename(path) === 'package.json' && !NOT_THE_PROJECTS.test(path) && isFile(join(folder, path)))
    .flatMap((path) => {
      const cwd = dirname(path);
      const hasOutput = ignored.some((each) => isWithin(cwd, each) && !/(?:^|\/)\.(?:env|husky)/.test(each));
      const { scripts } = Object.fromEntries(
        entriesOf(hasOutput && parseJson(readText(join(folder, path), 256 * MB) ?? '')),
      );
      const names = entriesOf(scripts).flatMap(([name]) => (name === 'postinstall' || name === 'prepare' ? name : []));
      return names.sort().map((name) => ({ command: `npm run --silent ${name}`, cwd }));
    });
}
