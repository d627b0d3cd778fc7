import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import which from 'which';
import { atAnyDepth, matchesAny } from '../../text/glob.ts';
import { isWithin } from '../../text/paths.ts';
import { shellWord } from '../../text/printable.ts';
import type { Convention, Ecosystem } from './ecosystem.ts';
import { isForeignTest } from './foreign.ts';
import type { Project } from './project.ts';
import { pytestSetting, statedTargets } from './stated.ts';

const VENV_NAMES = ['.venv', 'venv', 'env'];

export const python: Ecosystem = {
  name: 'Python',
  manifest:
    /^(?:pyproject\.toml|setup\.(?:py|cfg)|pytest\.(?:ini|toml)|tox\.(?:ini|toml)|noxfile\.py|manage\.py|requirements\.txt|Pipfile)$/,
  source: /\.py$/,
  tools: /\b(?:python[\d.]*|pytest|tox|nox|uv|poetry|ruff|mypy)\b/,

  checks(project, inner) {
    const checks: Convention[] = [];
    if (project.has('ruff.toml', '.ruff.toml') || mentions(project, /^\s*\[tool\.ruff\b/m)) {
      const words = ['check --no-fix --output-format concise', ...statedTargets(project, 'ruff +check').map(shellWord)];
      const command = `${pythonTool(project, 'ruff')} ${words.join(' ')}`;
      checks.push({ name: 'ruff', role: 'lint', command });
    }
    if (project.has('mypy.ini', '.mypy.ini') || mentions(project, /^\s*\[(?:tool\.)?mypy\b/m))
      checks.push({ name: 'mypy', role: 'types', command: mypyCommand(project) });
    return [...checks, ...testChecks(project, inner)];
  },

  disowns(outer, inner) {
    const path = relative(outer.path, inner.path);
    const isPackage = inner.has('setup.py') || /^\[(?:project|tool\.poetry)\]/m.test(inner.read('pyproject.toml'));
    const named = [...pytestSetting(outer, 'testpaths'), ...pytestSetting(outer, 'norecursedirs').map(atAnyDepth)];
    // The outer run takes these folders in, or leaves them out on purpose. Only a package there has tests of its own.
    return !isPackage && (matchesAny(named, path) || /^docs?(?:\/|$)/.test(path));
  },
  includes: (_outer, _inner, role) => role === 'lint',
  packageName: (project) => /^name\s*=\s*["']([^"']+)/m.exec(project.read('pyproject.toml'))?.[1],
};

export function isPythonTest(path: string): boolean {
  return /(?:^|\/)(?:test_[^/]*|[^/]*_test)\.py$/.test(path) && !isForeignTest(path);
}

/** The tests of the projects inside it are theirs to run. */
function testChecks(project: Project, inner: readonly string[]): Convention[] {
  const test = (name: string, command: string) => [{ name, role: 'test', command } as const];
  const own = project.files.filter((path) => !inner.some((folder) => isWithin(folder, path)));
  const isSetUp =
    project.has('pytest.ini', 'pytest.toml', 'conftest.py') || mentions(project, /^\s*\[(?:tool[.:])?pytest\b/m);
  if (!isSetUp && /django/i.test(project.read('manage.py')))
    return test('django', `${launcher(project)} manage.py test`);
  const hasTox =
    project.has('tox.toml') || /^\[testenv/m.test(project.read('tox.ini')) || mentions(project, /^\[tool\.tox\b/m);
  const hasTests = own.some(isPythonTest) || (isSetUp && inner.length === 0);
  const hasPytest = locate(project, 'pytest')?.startsWith(findVenv(...project.lineage) ?? '');
  // tox builds an environment of its own, so it is the way only if there is no quicker one.
  if (hasTox && (!hasTests || (!hasPytest && !usesUv(project) && locate(project, 'tox'))))
    return test('tox', `${pythonTool(project, 'tox')} -e py`);
  const session = /^def (tests?|unit)\(session/m.exec(project.read('noxfile.py'))?.[1];
  if (session && !hasPytest && !usesUv(project) && locate(project, 'nox'))
    return test('nox', `${pythonTool(project, 'nox')} --session ${session}`);
  const first = own.find(isPythonTest);
  const lacksPytest = !isSetUp && !usesUv(project) && !hasPytest;
  if (first && lacksPytest && own.every((path) => !isPythonTest(path) || /\bTestCase\b/.test(project.read(path)))) {
    const folder =
      first.includes('/') && !project.has(join(dirname(first), '__init__.py')) ? dirname(first) : undefined;
    return test('unittest', `python3 -m unittest${folder ? ` discover -s ${shellWord(folder)}` : ''}`);
  }
  const ignored = inner.filter((folder) => project.files.some((path) => isWithin(folder, path) && isPythonTest(path)));
  const flags = [
    '--tb=short',
    '-rfE',
    ...ignored.flatMap((folder) => ['--ignore', shellWord(folder)]),
    ...pytestTargets(project, own).map(shellWord),
  ];
  return hasTests ? test('pytest', `${pythonTool(project, 'pytest')} ${flags.join(' ')}`) : [];
}

/** A project may name several parts of its suite in places, so they count only if they hold most of its tests. */
function pytestTargets(project: Project, files: readonly string[]): string[] {
  if (pytestSetting(project, 'testpaths').length > 0) return [];
  const targets = statedTargets(project, 'pytest').filter((path) => path !== '.');
  const tests = files.filter(isPythonTest);
  const held = tests.filter((file) => targets.some((target) => isWithin(target, file)));
  return 2 * held.length > tests.length ? targets : [];
}

function mypyCommand(project: Project): string {
  const settings = ['mypy.ini', '.mypy.ini', 'pyproject.toml', 'setup.cfg'].map((path) => project.read(path));
  const section = /^\s*\[(?:tool\.)?mypy\]([^]*?)(?:^\[|$(?![^]))/m.exec(settings.join('\n'))?.[1] ?? '';
  if (/^\s*(?:files|packages|modules)\s*=/m.test(section)) return pythonTool(project, 'mypy');
  return `${pythonTool(project, 'mypy')} ${statedTargets(project, 'mypy').map(shellWord).join(' ') || '.'}`;
}

function mentions(project: Project, section: RegExp): boolean {
  return ['pyproject.toml', 'setup.cfg', 'tox.ini'].some((path) => section.test(project.read(path)));
}

/** The venv in the first of these folders that has one. */
export function findVenv(...folders: string[]): string | undefined {
  return folders
    .flatMap((folder) => VENV_NAMES.map((name) => join(folder, name)))
    .find((venv) => existsSync(join(venv, 'pyvenv.cfg')) || existsSync(join(venv, 'bin/python')));
}

/** How to start a Python tool. The project's venv is on a check's PATH, so no command needs to name it. */
function pythonTool(project: Project, tool: string): string {
  const venv = findVenv(...project.lineage);
  const [interpreter, program] = [locate(project, 'python3'), locate(project, tool)];
  // `uv run` first brings the venv in line with the lock file, which is too much to do to it for a linter.
  const isLacking = !venv || (tool === 'pytest' && !program?.startsWith(venv));
  if (usesUv(project) && isLacking) return `uv run --frozen python -m ${tool}`;
  // As a module, pytest can import from the top folder. But a tool that pipx installed is no module of this Python.
  const standsAlone = program && dirname(program) !== dirname(interpreter ?? '');
  const needsVenv = venv && tool === 'pytest' && !program?.startsWith(venv);
  return standsAlone && !needsVenv ? tool : `python3 -m ${tool}`;
}

function launcher(project: Project): string {
  return usesUv(project) && !findVenv(...project.lineage) ? 'uv run --frozen python' : 'python3';
}

function usesUv(project: Project): boolean {
  return project.lineage.some((folder) => existsSync(join(folder, 'uv.lock')));
}

/** Whether a check that was found is for a Python linter that can't be had here. */
export function lacksLinter(project: Project, command: string): boolean {
  const tool = /^python3 -m (ruff|mypy)\b/.exec(command)?.[1];
  return tool !== undefined && !locate(project, tool);
}

/** Where a check would find a program: in the project's venv, or on PATH. */
export function locate(project: Project, program: string): string | null {
  const venv = findVenv(...project.lineage);
  const path = [venv && join(venv, 'bin'), process.env.PATH].filter(Boolean).join(':');
  return which.sync(program, { path, nothrow: true });
}
