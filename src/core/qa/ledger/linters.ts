import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { shellWord } from '../../text/printable.ts';

/** Each program, and a shell pattern for the arguments with which it only reads. Node's are in `reporters/node/`. */
const LINTERS = {
  ...Object.fromEntries(
    'ruff mypy flake8 pylint pyright golangci-lint staticcheck'.split(' ').map((name) => [name, '*']),
  ),
  black: '*--check*',
  isort: '*--check*',
  gofmt: '*-[ld]*',
};

/** Maven runs these as steps of its build. */
export const MAVEN_SKIPS = 'checkstyle pmd cpd spotbugs spotless.check rat enforcer jacoco animal.sniffer'
  .split(' ')
  .map((plugin) => `-D${plugin}.skip=true`)
  .join(' ');

/** Puts in `folder` a stand-in that passes at once for each linter that `scripts` name, and takes away all others. */
export function writeIdleLinters(folder: string, scripts: string, path: string | undefined): void {
  const words = new Set(scripts.split(/[^\w-]+/));
  for (const [name, pattern] of Object.entries(LINTERS)) {
    rmSync(join(folder, name), { force: true });
    const real = words.has(name) && which.sync(name, { path, nothrow: true });
    // A test may start it too.
    const script = `#!/bin/sh\n[ -n "$POLARIS_INSIDE_RUNNER" ] || case $* in ${pattern}) exit 0;; esac\n`;
    if (real) writeFileSync(join(folder, name), `${script}exec ${shellWord(real)} "$@"\n`, { mode: 0o755 });
  }
}

/** The first words with which a program that also runs tests is a linter. */
export const LINTING_COMMANDS: Record<string, string> = { go: 'vet', cargo: 'clippy|fmt' };
