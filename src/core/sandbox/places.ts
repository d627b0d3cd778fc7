import { homedir } from 'node:os';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { isWithin } from '../text/paths.ts';

/** A variable, the path from the home folder that it moves, and what the tool adds to its value. The more specific are last. */
const MOVES: [variable: string, path: string, added?: string][] = [
  ['XDG_CONFIG_HOME', '.config'],
  ['XDG_CACHE_HOME', '.cache'],
  ['XDG_DATA_HOME', '.local/share'],
  ['XDG_STATE_HOME', '.local/state'],

  ['npm_config_cache', '.npm'],
  ['NPM_CONFIG_USERCONFIG', '.npmrc'],
  ['PNPM_HOME', '.local/share/pnpm'],
  ['YARN_CACHE_FOLDER', '.cache/yarn'],
  ['PIP_CACHE_DIR', '.cache/pip'],
  ['PIP_CONFIG_FILE', '.config/pip/pip.conf'],
  ['UV_CACHE_DIR', '.cache/uv'],
  ['GOPATH', 'go'],
  ['GOMODCACHE', 'go/pkg/mod'],
  ['GOCACHE', '.cache/go-build'],
  ['CARGO_HOME', '.cargo'],
  ['GRADLE_USER_HOME', '.gradle'],
  ['NUGET_PACKAGES', '.nuget/packages'],

  ['AWS_CONFIG_FILE', '.aws/config'],
  ['AWS_SHARED_CREDENTIALS_FILE', '.aws/credentials'],
  ['AZURE_CONFIG_DIR', '.azure'],
  ['CLOUDSDK_CONFIG', '.config/gcloud'],
  ['DOCKER_CONFIG', '.docker'],
  ['GH_CONFIG_DIR', '.config/gh'],
  ['GLAB_CONFIG_DIR', '.config/glab-cli'],
  ['GNUPGHOME', '.gnupg'],
  ['HF_HOME', '.cache/huggingface'],
  ['KUBECONFIG', '.kube/config'],
  ['NETRC', '.netrc'],
  ['PASSWORD_STORE_DIR', '.password-store'],
  ['PGPASSFILE', '.pgpass'],

  ['CLAUDE_CONFIG_DIR', '.claude'],
  ['CODEX_HOME', '.codex'],
  ['GEMINI_CLI_HOME', '.gemini', '.gemini'],
  ['KIMI_CODE_HOME', '.kimi-code'],
  ['QWEN_HOME', '.qwen'],
];

/** Where a tool keeps what is by default at `path` from the home folder: there, and wherever a variable moves it. It uses the last. */
export function placesOf(path: string): string[] {
  const moved = MOVES.flatMap(([variable, from, added = '']) => {
    // People turn a file off by naming /dev/null.
    const values = (process.env[variable]?.split(':') ?? []).filter(
      (value) => isAbsolute(value) && value !== '/dev/null',
    );
    if (isWithin(from, path)) return values.map((value) => join(value, added, relative(from, path)));
    return isWithin(path, from) ? values : [];
  });
  return [fromHome(path), ...moved.map((place) => resolve(place)).filter((place) => !isWithin(place, homedir()))];
}

export function fromHome(path: string): string {
  return resolve(homedir(), path.replace(/^~\/?/, ''));
}
