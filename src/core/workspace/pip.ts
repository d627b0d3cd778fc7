import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { foldersAround } from '../text/paths.ts';
import { shellWord } from '../text/printable.ts';

// Scripts that change a workspace's venv. One that uv made has no pip.

const PIP = `pip() { if [ -x "$v/bin/pip" ]; then PIP_YES=1 "$v/bin/python" -m pip "$@"; else VIRTUAL_ENV=$v uv pip "$@"; fi; }`;

/** Prints those of its arguments that no package needs. The project's own record, with its direct_url.json, is out of date. */
const UNNEEDED = `import importlib.metadata as m, re, sys
needs = [r for d in m.distributions() if not d.read_text("direct_url.json") for r in d.requires or [] if "extra ==" not in r]
names = {re.sub("[-_.]+", "-", re.match("[-.\\\\w]*", r)[0]).lower() for r in needs}
print(*(name for name in sys.argv[1:] if name not in names))`;

/** The names in some requirements, as PEP 503 compares them. */
export function packagesIn(requirements: readonly string[]): string[] {
  return requirements.flatMap(
    (line) =>
      /^\w[\w.-]*(?![\w.+:/-])/
        .exec(line)?.[0]
        .toLowerCase()
        .replace(/[-_.]+/g, '-') ?? [],
  );
}

export function pipInstall(folder: string, cwd: string, words: readonly string[]): string {
  const venv = nearestVenv(folder, cwd);
  const start = venv ? `v=${shellWord(venv)}` : 'v=.venv; python3 -m venv --system-site-packages "$v"';
  return `${start}\n${PIP}\npip install --quiet ${words.map(shellWord).join(' ')}`;
}

export function pipUninstall(folder: string, cwd: string, names: readonly string[]): string | undefined {
  const venv = nearestVenv(folder, cwd);
  const unneeded = `set -- $("$v/bin/python" -c ${shellWord(UNNEEDED)} ${names.join(' ')})`;
  return venv && `v=${shellWord(venv)}\n${PIP}\n${unneeded}\n[ $# = 0 ] || pip uninstall --quiet "$@"`;
}

function nearestVenv(folder: string, cwd: string): string | undefined {
  return foldersAround(cwd)
    .flatMap((around) =>
      readdirSync(join(folder, around))
        .sort()
        .map((name) => join(folder, around, name)),
    )
    .find((path) => existsSync(join(path, 'pyvenv.cfg')));
}
