import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { shellWord } from '../../text/printable.ts';

/** The variables that load a reporter, each with the programs that read it or pass it on. */
const CARRIERS = {
  NODE_OPTIONS: { separator: ' ', programs: ['node'] },
  PYTHONPATH: { separator: ':', programs: ['python', 'python3', 'pytest', 'coverage', 'uv', 'poetry', 'tox'] },
};
type Carrier = keyof typeof CARRIERS;

const SETS_PYTHONPATH = /((?:^|[;&|(])[ \t]*(?:(?:env|export|\w+=\S*) +)*?PYTHONPATH=)(?=[^\s;])/gm;

/** No stand-in comes before a Python that is started by its path, so a check's own `PYTHONPATH=` is added to. */
export function keepingReporters(command: string): string {
  return command.replace(SETS_PYTHONPATH, '$1"$$POLARIS_REPORTERS/python":');
}

/**
 * A command such as `NODE_OPTIONS=… jest` drops the reporter. For each variable that `scripts` set, this fills `folder`
 * with stand-ins for its programs, which put it back. Says whether there are any.
 */
export function writeRestorers(
  folder: string,
  scripts: string,
  values: Record<Carrier, string>,
  path: string | undefined,
): boolean {
  rmSync(folder, { recursive: true, force: true });
  const replaced = (['NODE_OPTIONS', 'PYTHONPATH'] as const).filter((name) =>
    new RegExp(String.raw`\b${name}\s*:?=|(?:unset|-u) ${name}\b`).test(scripts),
  );
  for (const name of replaced) {
    mkdirSync(folder, { recursive: true });
    const { separator, programs } = CARRIERS[name];
    const value = shellWord(values[name]);
    for (const program of programs.filter((each) => which.sync(each, { path, nothrow: true }))) {
      const script = [
        '#!/bin/sh',
        // With this folder gone from PATH, a version manager's own stand-in can't lead back here.
        `own=${shellWord(`${folder}:`)}`,
        'case $PATH in *"$own"*) PATH=${PATH%%"$own"*}${PATH#*"$own"};; esac',
        `case $${name} in *${value}*) ;; *) export ${name}=${value}"\${${name}:+${separator}$${name}}";; esac`,
        `exec ${program} "$@"`,
      ];
      writeFileSync(join(folder, program), `${script.join('\n')}\n`, { mode: 0o755 });
    }
  }
  return replaced.length > 0;
}
