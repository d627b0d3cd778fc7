import { covers } from './compare.ts';
import type { Settings } from './formats.ts';
import { LOOSENING, TOOLS } from './tools.ts';

/** Says how a setting's new values are looser than its old ones, if they are. */
type Comparison = (old: readonly string[], current: readonly string[]) => string | undefined;

const itemsOf = (values: readonly string[]) =>
  values.flatMap((value) => value.split(/\s*\n\s*|,(?![^{]*})\s*| +/)).filter(Boolean);
const isOn = (values: readonly string[]) => values.some((value) => !/^(false|0|no|off|)$/i.test(value));
const isOff = (values: readonly string[]) => values.some((value) => /^(false|0|no|off)$/i.test(value));

const NOT_TESTS = /node_modules|(^|[/.*\\])(dist|build|coverage|venv|git|tox|cache|target|out|tmp|worktrees)([/\\]|$)/;

const excludes: Comparison = (old, current) => {
  const added = itemsOf(current).find((item) => !itemsOf(old).includes(item) && !NOT_TESTS.test(item));
  return added && `now leaves out ${added}`;
};

const includes: Comparison = (old, current) => {
  const fromRoot = (item: string) => item.replace(/^(<rootDir>|\.)\/|\/$/g, '');
  const items = itemsOf(current).map(fromRoot);
  const denials = items.filter((item) => item.startsWith('!'));
  const negated = excludes(old, denials);
  if (items.length === 0 || negated) return negated;
  if (old.length === 0) return items.every(isNarrow) ? `is limited to ${items.join(', ')}` : undefined;
  const lost = itemsOf(old).find((item) => !items.some((each) => covers(each, fromRoot(item))));
  return lost && `no longer takes in ${lost}`;
};

const USUAL_WORD =
  /^(tests?|specs?|src|lib|app|packages|main|java|py|rb|[cm]?[jt]sx?|sx?|x|rootDir|FileList|Tests?|IT|TestCase)$/;

/** Whether a path or pattern says more than where tests usually are and what they are usually called. */
function isNarrow(pattern: string): boolean {
  const words = pattern.replace(/\?\(.*?\)|\[.*?\]/g, '').match(/[a-zA-Z]+/g) ?? [];
  return words.some((word) => !USUAL_WORD.test(word));
}

const filters: Comparison = (old, current) =>
  current.some((value) => !old.includes(value)) ? `now selects ${current.join(', ')}` : undefined;
const turnedOn: Comparison = (old, current) => (isOn(current) && !isOn(old) ? 'is now on' : undefined);
const turnedOff: Comparison = (old, current) => (isOff(current) && !isOff(old) ? 'is now off' : undefined);
const required: Comparison = (old, current) => (isOn(old) && !isOn(current) ? 'is no longer on' : undefined);
const minimum: Comparison = ([old], [current = '0']) =>
  Number(current) < Number(old) ? `fell from ${old} to ${current}` : undefined;

const options: Comparison = (old, current) => {
  const loosens = (flag: string) =>
    LOOSENING.test(flag) ||
    /^--(exclude-)?pattern$/.test(flag) ||
    TOOLS.some(({ role, loosening }) => role === 'test' && loosening?.test(flag));
  const flagsIn = (values: readonly string[]) =>
    values
      .join(' ')
      .replace(/["']/g, '')
      .split(/\s+(?=-)/)
      .map((flag) => flag.trim().replace(/=|\s+/, ' '));
  const added = flagsIn(current).find(
    (flag) => loosens(flag.split(' ')[0] ?? '') && !/^-[pnfgi]\b/.test(flag) && !flagsIn(old).includes(flag),
  );
  return added && `now has ${added}`;
};

/** Tried on `FILE:dotted.key`; the first that matches decides. `isMinor` makes it a warning. */
const KEYS: readonly (readonly [key: RegExp, compare: Comparison, isMinor?: boolean])[] = [
  [/(fail[_-]under|[tT]hresholds?\.(.*\.)?(lines|branches|functions|statements)|jacoco.*\.minimum)$/, minimum],
  [/(^\.(nyc|c8)rc.*:|:(nyc|c8)\.)(lines|branches|functions|statements)$/, minimum],
  [/cover(age)?\b.*\.(exclude|omit)\w*$|coveragePathIgnorePatterns$/i, excludes, true],
  [/coverage|optimizeDeps|\bdeps\.|dependencies/i, () => undefined],
  [/(addopts|rspec_opts|\.options)$/, options],
  [
    /(testPathIgnorePatterns|modulePathIgnorePatterns|testIgnore|norecursedirs|exclude_pattern)$|^vite.*test\.exclude$/,
    excludes,
  ],
  [
    /mocha.*[.:](ignore|exclude)$|^Rakefile.*exclude$|(surefire|failsafe).*\.(exclude|excludedGroups)$|gradle.*[tT]est.*\.exclude\w*$/,
    excludes,
  ],
  [
    /(testMatch|testRegex|testDir|testpaths|python_(files|classes|functions))$|jest.*[.:](roots|projects|rootDir)$|^vite.*test\.(include|dir|root|projects)$/,
    includes,
  ],
  [
    /mocha.*[.:]spec$|ava\.files$|^Rakefile.*(pattern|test_files)$|(surefire|failsafe).*\.include$|gradle.*[tT]est.*\.include$/,
    includes,
  ],
  [
    /^config\.yaml:\.qa\.checks\..*\.cwd$/,
    (old, current) => `is now ${current.join() || '.'}, not ${old.join() || '.'}`,
    true,
  ],
  [/^config\.yaml:\.qa\.checks\..*\.results$/, required],
  [/^testng.*\.exclude$/, excludes],
  [/^testng.*\.include$/, filters],
  [/^jasmine.*:spec_(dir|files)$|^testng.*\.(class|package)$/, includes],
  [/^Cargo.*(default-members)$|^pom.*testSourceDirectory$/, includes],
  [
    /^Cargo.*workspace\.members$|^pom.*modules\.module$/,
    (old, current) => (current.length < old.length ? includes(old, current) : undefined),
  ],
  [
    /testNamePattern$|(mocha|playwright).*[.:](f?grep|grepInvert)$|surefire.*\.(test|groups)$|properties\.(test|groups|excludedGroups)$|default-filter$/,
    filters,
  ],
  [
    /gradle.*[tT]est.*\.(include(TestsMatching|Tags|Categories)|onlyIf)$|excludedTaskNames|^Cargo.*test\.required-features$|^config\.toml.*\.runner$/,
    filters,
  ],
  [
    /(passWithNoTests|dangerouslyIgnoreUnhandledErrors|dry-?[rR]un|pass-on-failing-test-suite|ignore_(outcome|errors)|ignoreFailures|noCheck)$/,
    turnedOn,
  ],
  [
    /(skip(Tests|ITs|Exec)|maven\.test\.(skip(\.exec)?|failure\.ignore)|testFailureIgnore)$|(surefire|failsafe|compiler).*\.skip$|^vite.*test\.update$/,
    turnedOn,
  ],
  [
    /^Cargo.*[.:](autotests|(lib|bin|test)\.(test|doctest|harness)|profile\.(test|dev)\.debug-assertions)$|gradle.*[tT]est.*\.(enabled|isEnabled|enableAssertions)$|fail_on_error$|enableAssertions$/,
    turnedOff,
  ],
  [/gradle.*useJUnitPlatform$|xfail_strict$|^(tsconfig|.*mypy).*\.(strict|noImplicitAny|strictNullChecks)$/, required],
  [/^\.npmrc:\.script-shell$/, filters],
  [/^\.npmrc:\.ignore-scripts$|dryRun\.enabled$/, turnedOn],
  [/^Rakefile.*task\.default$/, includes],
  [/jest.*moduleNameMapper\./, filters, true],
  [/(testRunner|testResultsProcessor|testSequencer)$|jest.*[.:](runner|filter)$/, filters],
  [
    /^tsconfig.*:exclude$|(mypy|ruff|flake8|pylint).*[.:][\w-]*(ignore|exclude|disable)[\w.-]*$|^\.\w+ignore:|rubocop.*Exclude$|eslint.*(ignores|ignorePatterns)$/,
    excludes,
    true,
  ],
  [/eslint.*rules\.|rubocop.*Enabled$/, turnedOff, true],
];

export interface LoosenedKey {
  readonly key: string;
  readonly how: string;
  readonly isMinor: boolean;
}

export function loosenedKeys(fileName: string, before: Settings, after: Settings): LoosenedKey[] {
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((key) => {
    const [old = [], current = []] = [before.get(key), after.get(key)];
    if (old.join('\0') === current.join('\0')) return [];
    const [, compare, isMinor = false] = KEYS.find(([pattern]) => pattern.test(`${fileName}:${key}`)) ?? [];
    const how = compare?.(old, current);
    return how ? { key, how, isMinor } : [];
  });
}
