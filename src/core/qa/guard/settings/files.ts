import { PROJECT_CONFIG } from '../../../config/locations.ts';
import { type Format, flags, gradle, ini, json, lines, program, toml, xml, yaml } from './formats.ts';
import {
  makeTargets,
  packageScripts,
  pipelineSteps,
  polarisChecks,
  type Scripts,
  shellScript,
  toxCommands,
} from './scripts.ts';

/** A kind of file that decides what the checks run. */
export interface GateFile {
  readonly path: RegExp;
  readonly format: Format;
  readonly scripts?: (data: unknown) => Scripts;
  /** Every script in it is a check, whatever its name. */
  readonly isAllChecks?: boolean;
}

const text: Format = async (content) => content;
const RUNNERS = 'jest|vitest|vite|playwright|ava|eslint';

export const SHELL_SCRIPT: GateFile = { path: /\.(ba)?sh$/, format: text, scripts: shellScript, isAllChecks: true };

const GATE_FILES: readonly GateFile[] = [
  { path: new RegExp(`^${PROJECT_CONFIG}$`), format: yaml, scripts: polarisChecks, isAllChecks: true },
  { path: /(^|\/)package\.json$/, format: json, scripts: packageScripts },
  { path: /(^|\/)((GNU)?[mM]akefile|[^/]+\.mk)$/, format: text, scripts: makeTargets },
  {
    path: /^\.github\/workflows\/[^/]+\.ya?ml$|^\.gitlab-ci\.yml$/,
    format: yaml,
    scripts: pipelineSteps,
    isAllChecks: true,
  },
  { path: /(^|\/)tox\.ini$/, format: ini, scripts: toxCommands },
  { path: /(^|\/)(\.?(pytest|mypy)\.ini|setup\.cfg|\.coveragerc|\.flake8)$/, format: ini },
  { path: /(^|\/)(pyproject|Cargo|\.?pytest|\.?ruff|\.config\/nextest|\.cargo\/config)\.toml$/, format: toml },
  { path: new RegExp(`(^|/)((${RUNNERS})\\.config\\.[cm]?[jt]s|\\.mocharc\\.c?js|Rakefile)$`), format: program },
  { path: /(^|\/)(jest\.config\.json|\.mocharc\.jsonc?|tsconfig\.json|\.eslintrc\.json)$/, format: json },
  { path: /(^|\/)\.(mocharc|rubocop)\.ya?ml$/, format: yaml },
  { path: /(^|\/)(\.rspec(-local)?|mocha\.opts|\.mvn\/maven\.config)$/, format: flags },
  { path: /(^|\/)\.eslintignore$/, format: lines },
  { path: /(^|\/)pom\.xml$/, format: xml },
  { path: /(^|\/)(build|settings)\.gradle(\.kts)?$/, format: gradle },
  SHELL_SCRIPT,
];

export function gateFileOf(path: string): GateFile | undefined {
  return /(^|\/)(node_modules|vendor|_*fixtures_*|testdata|examples?)\//.test(path)
    ? undefined
    : GATE_FILES.find((kind) => kind.path.test(path));
}
