import { basename, dirname } from 'node:path';
import { isTestPath } from '../../change/test-files.ts';

const LANGUAGES = ['javascript', 'python', 'go', 'rust', 'java', 'ruby'] as const;
export type TestLanguage = (typeof LANGUAGES)[number];

interface Convention {
  readonly source: RegExp;
  /** Where the usual runners look, the surest first: a file that moves down this list may no longer be run. */
  readonly discovered: readonly RegExp[];
}

const CONVENTIONS: Record<TestLanguage, Convention> = {
  javascript: {
    source: /\.[cm]?[jt]sx?$/,
    discovered: [/\.(test|spec)\.\w+$|(^|\/)__tests__\//, /[._-](test|spec|cy)\.\w+$|(^|\/)(tests?|spec)([/-]|\.\w+$)/],
  },
  python: { source: /\.py$/, discovered: [/(^|\/)test_[^/]*$|_test\.py$/, /(^|\/)test[^/]*$/] },
  go: { source: /\.go$/, discovered: [/(^|\/)[^_./][^/]*_test\.go$/] },
  rust: { source: /\.rs$/, discovered: [/^(?!(.*\/)?(examples|benches)\/[^/]+$)/] },
  java: {
    source: /\.java$/,
    discovered: [/^(?!.*src\/main\/)(.*\/)?(Test\w*|\w*(Tests?|TestCase))\.java$/, /(^|\/)src\/\w*[tT]est\w*\//],
  },
  ruby: {
    source: /\.rb$/,
    discovered: [
      /(^|\/)spec\/.*_spec\.rb$|(^|\/)test\/(.*_test|(.*\/)?(test|spec)_[^/]*)\.rb$/,
      /_(spec|test)\.rb$|(^|\/)test_[^/]*$/,
    ],
  },
};

// Runners pass over these folders and files, or people put things there so that they do.
const PARKED =
  /(^|\/)(\.[^/]+|_[^_/][^/]*|node_modules|vendor|testdata|_*fixtures_*|dist|build|target|venv|disabled|skip(ped)?|ignored|archived?|attic|quarantined?)\/|(^|\/)_[^_/][^/]*$/;

export function testLanguageOf(path: string): TestLanguage | undefined {
  return LANGUAGES.find((language) => CONVENTIONS[language].source.test(path));
}

export const SUREST = 3;

/** How surely a runner finds tests in this file: 0 if none does, and more is surer. */
export function discoveryOf(path: string): number {
  const language = testLanguageOf(path);
  const patterns = language ? CONVENTIONS[language].discovered : [];
  const index = patterns.findIndex((pattern) => pattern.test(path));
  if (index < 0) return 0;
  return PARKED.test(path) ? 1 : SUREST - index;
}

/** Whether it is a test file that the guard can read. Rust's tests may be in any source file. */
export function isTestCode(path: string): boolean {
  return testLanguageOf(path) !== undefined && (isTestPath(path) || path.endsWith('.rs'));
}

export const OTHER_SOURCE =
  /\.(php|[cf]s|vb|swift|kt|scala|groovy|c|cc|cpp|cxx|mm?|exs?|erl|dart|lua|hs|ml|jl|zig|clj|[rR]|p[lm])$/;

/** Whether a file holds tests in a language that the guard can't read. */
export function isUnreadTest(path: string): boolean {
  return (OTHER_SOURCE.test(path) || /\.(t|bats|feature)$/.test(path)) && isTestPath(path);
}

/** The name of the module that a file is, or that it tests. */
export function stemOf(path: string): string {
  const stem = basename(path)
    .replace(/\..*/, '')
    .replace(/^(tests?|spec)_|[_-](test|spec)$|Tests?$/, '');
  return /^(index|mod|__init__)$/.test(stem) ? basename(dirname(path)) : stem;
}
