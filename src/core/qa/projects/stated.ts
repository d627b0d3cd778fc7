import { normalize } from 'node:path';
import { isWithin } from '../../text/paths.ts';
import type { Project } from './project.ts';

/** Where a Python project writes down how it runs its tools, the most deliberate first. */
const SOURCES = [
  /^(?:tox\.(?:ini|toml)|pyproject\.toml|setup\.cfg)$/,
  /^noxfile\.py$/,
  /^(?:\.github\/workflows\/[^/]+|\.gitlab-ci)\.ya?ml$/,
];
const TAKES_A_PATH = /^(?:-c|--(?:config(?:-file)?|cov|ignore|exclude|deselect|rootdir|cache-dir|basetemp))$/;

/**
 * The folders and files that the project's tox, nox or CI settings give to a tool. Nothing else of those commands is
 * taken: their flags may be for plugins and machines that are not here.
 */
export function statedTargets(project: Project, tool: string): string[] {
  const call = new RegExp(String.raw`(?:^|[=:&-]|\brun|\s-m)\s*${tool}((?: +[^\s&|;<>=!~][^\s&|;]*)+)`);
  const isOwn = (path: string) => path === '.' || project.files.some((file) => isPythonIn(path, file));
  for (const source of SOURCES) {
    const lines = project.files.filter((path) => source.test(path)).flatMap((path) => commandsIn(project.read(path)));
    const targets = lines.flatMap((line) => {
      const words = call.exec(line)?.[1]?.trim().split(/ +/) ?? [];
      const operands = words.filter((_, index) => !TAKES_A_PATH.test(words[index - 1] ?? ''));
      return operands.map((word) => normalize(word).replace(/\/$/, '')).filter(isOwn);
    });
    if (targets.length > 0) return targets.includes('.') ? ['.'] : [...new Set(targets)];
  }
  return [];
}

function isPythonIn(path: string, file: string): boolean {
  return file.endsWith('.py') && isWithin(path, file);
}

/** Makes plain words of a shell's line, a TOML array and a call of `session.run` alike. */
function commandsIn(text: string): string[] {
  return text
    .replace(/#.*|\r/g, '')
    .replace(/\\\n|(?<=["'],|\brun\()\s*\n/g, ' ')
    .replace(/\{tox_?(?:inidir|root)\}\/?|\{posargs:?/g, ' ')
    .replace(/["',()[\]{}\t]/g, ' ')
    .split('\n')
    .filter((line) => !/\binstall\b/.test(line));
}

const PYTEST_SETTINGS = ['pytest.toml', 'pytest.ini', '.pytest.ini', 'pyproject.toml', 'tox.ini', 'setup.cfg'];

/** A list among pytest's settings, as TOML or INI writes it. */
export function pytestSetting(project: Project, key: 'testpaths' | 'norecursedirs'): string[] {
  const setting = new RegExp(String.raw`^ *${key} *=(\s*\[[^\]]*|.*(?:\n[ \t].*)*)`, 'm');
  const values = PYTEST_SETTINGS.map((path) => setting.exec(project.read(path).replace(/#.*|\r/g, ''))?.[1]);
  return values.find(Boolean)?.match(/[^\s"',[]+/g) ?? [];
}
