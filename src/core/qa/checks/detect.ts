import { basename, dirname, join, relative } from 'node:path';
import { shellWord } from '../../text/printable.ts';
import type { Workspace } from '../../workspace.ts';
import { nodePackage } from './node.ts';
import { Project } from './project.ts';
import { findVenv, pythonTool } from './python.ts';

type Role = 'test' | 'lint' | 'types';

interface Detected {
  name: string;
  command: string;
  role: Role;
}

/** A command that an ecosystem's projects have in common, and the sign that a project is one of them. */
interface Convention {
  name: string;
  role: Role;
  applies(project: Project): boolean;
  command(project: Project): string;
}

/** The names under which package.json and makefiles offer each role. The first that exists is run. */
const SCRIPT_NAMES: [Role, string[]][] = [
  ['types', ['typecheck', 'type-check', 'check-types', 'check:types']],
  ['lint', ['lint']],
  ['test', ['test']],
];

const mentions = (project: Project, section: RegExp) =>
  ['pyproject.toml', 'setup.cfg', 'tox.ini'].some((path) => section.test(project.read(path)));

const isPythonTest = (path: string) =>
  /(?:^|\/)(?:test_[^/]*|[^/]*_test)\.py$/.test(path) &&
  !/(?:^|\/)(?:fixtures|testdata|node_modules|site-packages|vendor)\//.test(path);

export const mavenCommand = (project: Project) => `${project.has('mvnw') ? './mvnw' : 'mvn'} --batch-mode test`;
export const gradleCommand = (project: Project) =>
  `${project.has('gradlew') ? './gradlew' : 'gradle'} --no-daemon --console=plain --continue test`;

// Where a runner can go on after a failure it is told to, so that an old failure can't hide a new one.
const CONVENTIONS: Convention[] = [
  {
    name: 'ruff',
    role: 'lint',
    applies: (project) => project.has('ruff.toml', '.ruff.toml') || mentions(project, /^\s*\[tool\.ruff\b/m),
    command: (project) => `${pythonTool(project, 'ruff')} check --no-fix --output-format concise`,
  },
  {
    name: 'mypy',
    role: 'types',
    applies: (project) => project.has('mypy.ini', '.mypy.ini') || mentions(project, /^\s*\[(?:tool\.)?mypy\b/m),
    command(project) {
      const settings = ['mypy.ini', '.mypy.ini', 'pyproject.toml', 'setup.cfg'].map((path) => project.read(path));
      const section = /^\s*\[(?:tool\.)?mypy\]([^]*?)(?:^\[|$(?![^]))/m.exec(settings.join('\n'))?.[1] ?? '';
      return pythonTool(project, 'mypy') + (/^\s*(?:files|packages|modules)\s*=/m.test(section) ? '' : ' .');
    },
  },
  {
    name: 'pytest',
    role: 'test',
    applies: (project) =>
      project.has('pytest.ini', 'pytest.toml', 'conftest.py') ||
      mentions(project, /^\s*\[(?:tool[.:])?pytest\b/m) ||
      project.files.some(isPythonTest),
    command: (project) => `${pythonTool(project, 'pytest')} --tb=short -rfE`,
  },
  { name: 'go-vet', role: 'lint', applies: (project) => project.has('go.mod'), command: () => 'go vet ./...' },
  { name: 'go-test', role: 'test', applies: (project) => project.has('go.mod'), command: () => 'go test ./...' },
  {
    name: 'cargo-test',
    role: 'test',
    applies: (project) => project.has('Cargo.toml'),
    command: () => 'cargo test --workspace --no-fail-fast',
  },
  { name: 'maven-test', role: 'test', applies: (project) => project.has('pom.xml'), command: mavenCommand },
  {
    name: 'gradle-test',
    role: 'test',
    applies: (project) => project.has('build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'),
    command: gradleCommand,
  },
];

type Found = Pick<Detected, 'name' | 'command'>;

/** The checks that the top folder's files imply, else those of the nearest project around `cwd`. Nothing is run. */
export async function detectChecks({ root, cwd }: Pick<Workspace, 'root' | 'cwd'>): Promise<Found[]> {
  let checks = await checksIn(root);
  for (let path = relative(root, cwd) || '.'; checks.length === 0 && path !== '.'; path = dirname(path)) {
    const folder = join(root, path);
    const venv = findVenv(folder);
    const entry = `cd ${shellWord(path)} && ${venv ? `PATH="$PWD/${basename(venv)}/bin:$PATH" ` : ''}`;
    checks = (await checksIn(folder)).map(({ name, command }) => ({ name, command: entry + command }));
  }
  return checks;
}

async function checksIn(folder: string): Promise<Found[]> {
  const project = await Project.open(folder);
  const targets = makeTargets(project);
  // A makefile's target is the project's own word on how its tools are to be run.
  const conventional = CONVENTIONS.filter(({ role }) => !targets.some((target) => target.role === role))
    .filter((convention) => convention.applies(project))
    .map((convention) => ({ name: convention.name, command: convention.command(project) }));
  return [...packageScripts(project), ...targets, ...conventional].map(({ name, command }) => ({ name, command }));
}

function packageScripts(project: Project): Detected[] {
  const { manager, scripts } = nodePackage(project);
  // `npm init` writes a test script that only fails, and a script that fixes what it finds would edit the change.
  const isCheck = (script: string | undefined) =>
    script?.trim() && !/no test specified|--(?:fix|write)(?![\w-])/.test(script);
  return SCRIPT_NAMES.flatMap(([role, names]) => {
    const name = names.find((each) => isCheck(scripts.get(each)));
    // `bun test` is Bun's own runner, not the script.
    return name
      ? { name, role, command: name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}` }
      : [];
  });
}

function makeTargets(project: Project): Detected[] {
  const makefile = project.read(['GNUmakefile', 'makefile'].find((path) => project.has(path)) ?? 'Makefile');
  const rules = [...makefile.matchAll(/^([\w-][\w .-]*)::?(?![:=])/gm)];
  const targets = new Set(rules.flatMap(([, names = '']) => names.split(' ')));
  return SCRIPT_NAMES.flatMap(([role, names]) => {
    const name = [...names, ...(role === 'test' ? ['tests', 'check'] : [])].find((each) => targets.has(each));
    // Without --always-make, a folder named like the target would make it up to date, and nothing would run.
    return name
      ? {
          name: `make-${name}`,
          role,
          command: project.has(name) && !isPhony(makefile, name) ? `make --always-make ${name}` : `make ${name}`,
        }
      : [];
  });
}

function isPhony(makefile: string, target: string): boolean {
  return [...makefile.matchAll(/^\.PHONY *:(.*)/gm)].some(([, names = '']) => names.split(/\s/).includes(target));
}
