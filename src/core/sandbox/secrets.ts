// Where credentials lie, from the home folder.
import { constants } from 'node:fs';
import { isFile, mayAccess, readText } from '../text/files.ts';
import { MB } from '../text/units.ts';

export const KEYCHAINS = 'Library/Keychains';

const ON_MACOS = [
  KEYCHAINS,
  ...['Cookies', 'Safari', 'Containers/com.apple.Safari', 'Preferences/helm/registry'].map((path) => `Library/${path}`),
  ...[
    'Google/Chrome',
    'Chromium',
    'Firefox',
    'BraveSoftware',
    'Microsoft Edge',
    'Arc',
    'glab-cli',
    'pypoetry/auth.toml',
  ].map((path) => `Library/Application Support/${path}`),
];

const EVERYWHERE = [
  '.ssh .gnupg .aws .azure .kube .docker .netrc .git-credentials .config/git/credentials .pypirc .password-store .vault-token .terraform.d .config/gh .config/glab-cli .config/gcloud .config/op .config/rclone .cargo/credentials .cargo/credentials.toml .gem/credentials .local/share/keyrings .cache/huggingface/token .mozilla .config/google-chrome .config/chromium .bash_history .zsh_history .zsh_sessions .config/BraveSoftware .config/microsoft-edge',
  '.pgpass .pg_service.conf .mylogin.cnf .s3cfg .boto .oci .config/hub .config/containers/auth.json .config/helm/registry',
  '.m2/settings-security.xml .ivy2/.credentials .sbt/.credentials .composer/auth.json .config/composer/auth.json .config/pypoetry/auth.toml .local/share/uv/credentials .local/share/gem/credentials',
].flatMap((paths) => paths.split(' '));

export const SECRETS = [...EVERYWHERE, ...ON_MACOS];

/** A build needs these for its mirrors and proxies, so each is hidden only if it holds a credential. */
export const TOOL_SETTINGS = [
  ...'.npmrc .yarnrc .yarnrc.yml .config/pnpm/rc .bunfig.toml .m2/settings.xml .gradle/gradle.properties .config/pip/pip.conf .pip/pip.conf .config/uv/uv.toml .condarc .cargo/config.toml .gemrc .nuget/NuGet/NuGet.Config .my.cnf'.split(
    ' ',
  ),
  'Library/Preferences/pnpm/rc',
  'Library/Application Support/pip/pip.conf',
];

const CREDENTIAL =
  /(?:_auth|authIdent|passw|passphrase|token|secret)\w{0,40}"?(?:\s*[=:>]| "| value=)|[\w.]key\s*=|<httpHeaders>|<apikeys>|:\/\/[^\s/]+@/i;
/** The comments of the settings.xml that comes with Maven, which people copy, have these. */
const SAMPLES = /<(password|passphrase)>(?:proxypass|repopwd|optional; leave empty if not used\.)<\/\1>/g;

export function holdsCredential(path: string): boolean {
  const text = isFile(path) && mayAccess(path, constants.R_OK) ? readText(path, MB) : undefined;
  return CREDENTIAL.test(text?.replace(SAMPLES, '') ?? '');
}

/** The text of such a file when it sets nothing. Maven and NuGet refuse an empty one. */
export function blankOf(path: string): string {
  return path.endsWith('settings.xml') ? '<settings/>\n' : path.endsWith('NuGet.Config') ? '<configuration/>\n' : '';
}
