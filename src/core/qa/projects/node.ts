import { join, relative } from 'node:path';
import * as z from 'zod/mini';
import { errorMessage, InputError } from '../../errors.ts';
import { matchesAny } from '../../text/glob.ts';
import { type Ecosystem, SCRIPT_NAMES } from './ecosystem.ts';
import { Project } from './project.ts';

const manifestSchema = z.object({
  name: z.optional(z.unknown()),
  scripts: z.optional(z.record(z.string(), z.unknown())),
  packageManager: z.optional(z.string()),
});

const LOCK_FILES = {
  pnpm: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json'],
};

const SCRIPT_CALL = /\b(?:npm|pnpm|yarn|bun)\s+(?:(?:run|run-script|-s|--silent)\s+)*([\w:.-]+)/g;
const RUNS_ALL_PACKAGES =
  /\s(?:--workspaces|-ws|--recursive)\b|\bpnpm\b[^&;]* -r\b|\b(?:turbo|lerna|run-many|wsrun)\b|workspaces (?:foreach|run)|--filter[= ]["']?[./\w-]*\*/;
/** `npm init` writes a test script that only fails, and a script that fixes what it finds would edit the change. */
const IS_NO_CHECK = /^\s*$|no test specified|--(?:fix|write)(?![\w-])/;

export const node: Ecosystem = {
  name: 'Node',
  manifest: /^package\.json$/,
  source: /\.(?:[cm]?[jt]sx?|vue|svelte)$/,
  tools: /\b(?:npm|npx|pnpm|yarn|bun|node|tsc|jest|vitest|mocha|eslint)\b/,

  checks(project) {
    const manager = managerOf(project);
    const { scripts } = readManifest(project);
    return SCRIPT_NAMES.flatMap(([role, names]) => {
      const name = names.find((each) => !IS_NO_CHECK.test(scripts.get(each) ?? ''));
      // `bun test` is Bun's own runner, not the script.
      const command = name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`;
      return name ? { name, role, command } : [];
    });
  },

  includes(outer, inner, role) {
    const members = workspacesOf(outer);
    if (!matchesAny(members, relative(outer.path, inner.path))) return false;
    const command = node.checks(outer, []).find((check) => check.role === role)?.command ?? '';
    const scripts = scriptsBehind(outer, command).join('\n');
    if (role === 'lint' || RUNS_ALL_PACKAGES.test(scripts)) return true;
    // Vitest and Jest look for tests in every folder below their own.
    const runner = role === 'test' && /\b(?:vitest|jest)\b(?! (?:run )?[\w.]+\/)/.exec(scripts)?.[0];
    const settings = outer.files.filter((path) => /^(?:vitest|jest)\.(?:config|workspace)\./.test(path));
    const isNarrowed = settings.some((path) => /\b(?:include|roots|testMatch)\b/.test(outer.read(path)));
    const hasProjects = settings.some((path) => /\b(?:projects|workspace)\b/.test(path + outer.read(path)));
    return Boolean(runner && (hasProjects || !isNarrowed) && inner.read('package.json').includes(runner));
  },

  packageName: (project) => readManifest(project).name,
};

/** A workspace's packages use the package manager of its top. */
function managerOf(project: Project): string {
  const told = project.lineage.map((folder) => {
    const each = new Project(folder, []);
    const declared = /^(?:npm|pnpm|yarn|bun)(?=@|$)/.exec(readManifest(each).packageManager)?.[0];
    return declared ?? Object.entries(LOCK_FILES).find(([, files]) => each.has(...files))?.[0];
  });
  return told.find(Boolean) ?? 'npm';
}

/** A command, and each script of package.json that it leads to. */
export function scriptsBehind(project: Project, command: string): string[] {
  const commands = new Set([command]);
  for (const each of commands)
    for (const [, name = ''] of each.matchAll(SCRIPT_CALL)) commands.add(readManifest(project).scripts.get(name) ?? '');
  return [...commands];
}

function workspacesOf(project: Project): string[] {
  const inManifest = /"workspaces"\s*:[^[]*\[([^\]]*)/.exec(project.read('package.json'))?.[1];
  const inYaml = /^packages:([^]*?)(?=^\w|$(?![^]))/m.exec(
    project.read('pnpm-workspace.yaml').replace(/#.*/g, ''),
  )?.[1];
  return (inYaml ?? inManifest ?? '').match(/[!\w.*@][^\s"',\]]*/g) ?? [];
}

function readManifest(project: Project) {
  try {
    const {
      name,
      scripts = {},
      packageManager = '',
    } = manifestSchema.parse(JSON.parse(project.read('package.json') || '{}'));
    return {
      name: typeof name === 'string' ? name : undefined,
      scripts: new Map(Object.entries(scripts).map(([key, script]) => [key, String(script)])),
      packageManager,
    };
  } catch (error) {
    const reason = error instanceof SyntaxError ? errorMessage(error) : 'its scripts are not a map of commands';
    throw new InputError(`${join(project.folder, 'package.json')} can't be read: ${reason}`, 'Fix that file.');
  }
}
