import { PROJECT_CONFIG } from '../../../config/locations.ts';
import type { FORMATS } from './formats.ts';
import type { SCRIPT_READERS } from './scripts.ts';

/** A kind of file that decides what the checks run. */
export interface GateFile {
  readonly path: RegExp;
  readonly format: keyof typeof FORMATS;
  readonly scripts?: keyof typeof SCRIPT_READERS;
  /** Every script in it is a check, whatever its name. */
  readonly isAllChecks?: boolean;
}

const RUNNERS = 'jest|vitest|vite|playwright|ava|eslint';

const SHELL_SCRIPT: GateFile = { path: /\.(ba)?sh$/, format: 'plain', scripts: 'shellScript', isAllChecks: true };

const GATE_FILES: readonly GateFile[] = [
  { path: new RegExp(`^${PROJECT_CONFIG}$`), format: 'yaml', scripts: 'polarisChecks', isAllChecks: true },
  { path: /(^|\/)package\.json$/, format: 'json', scripts: 'packageScripts' },
  { path: /(^|\/)((GNU)?[mM]akefile|[^/]+\.mk)$/, format: 'plain', scripts: 'makeTargets' },
  {
    path: /^\.github\/workflows\/[^/]+\.ya?ml$|^\.gitlab-ci\.yml$/,
    format: 'yaml',
    scripts: 'pipelineSteps',
    isAllChecks: true,
  },
  { path: /(^|\/)\.?[jJ]ustfile$/, format: 'plain', scripts: 'justRecipes' },
  { path: /(^|\/)tox\.ini$/, format: 'ini', scripts: 'toxCommands' },
  {
    path: /(^|\/)(\.?(pytest|mypy)\.ini|setup\.cfg|\.coveragerc|\.npmrc|junit-platform\.properties|\.flake8)$/,
    format: 'ini',
  },
  { path: /(^|\/)(pyproject|Cargo|\.?pytest|\.?ruff|\.config\/nextest|\.cargo\/config)\.toml$/, format: 'toml' },
  { path: new RegExp(`(^|/)((${RUNNERS})\\.config\\.[cm]?[jt]s|\\.mocharc\\.c?js|Rakefile)$`), format: 'program' },
  {
    path: /(^|\/)(jest\.config\.json|jasmine\.json|\.(nyc|c8)rc(\.json)?|\.mocharc\.jsonc?|tsconfig\.json|\.eslintrc\.json)$/,
    format: 'json',
  },
  { path: /(^|\/)\.(mocharc|rubocop)\.ya?ml$/, format: 'yaml' },
  { path: /(^|\/)(\.rspec(-local)?|mocha\.opts|\.mvn\/maven\.config)$/, format: 'flags' },
  { path: /(^|\/)\.eslintignore$/, format: 'lines' },
  { path: /(^|\/)(pom|testng)\.xml$/, format: 'xml' },
  { path: /(^|\/)(build|settings)\.gradle(\.kts)?$/, format: 'gradle' },
  SHELL_SCRIPT,
];

const FOREIGN = /(^|\/)(node_modules|vendor|_*fixtures_*|testdata|examples?)\//;

/** A script that has no extension is known by its text. */
export function gateFileOf(path: string, text = ''): GateFile | undefined {
  if (FOREIGN.test(path)) return undefined;
  return (
    GATE_FILES.find((kind) => kind.path.test(path)) ?? (/^#!.*\b(ba|da|z)?sh\b/.test(text) ? SHELL_SCRIPT : undefined)
  );
}
