import { existsSync, realpathSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Config } from '../config/load.ts';
import { checkoutBehind, findProject, STATE_FOLDER, userFolder } from '../config/locations.ts';
import type { SandboxSettings } from '../config/schema.ts';
import { gitPath } from '../git/repository.ts';
import { gitFolder } from '../git/folder.ts';
import { installedFile } from '../installation.ts';
import type { Enclosure } from '../process/enclosure.ts';
import { openTemporaryFolder } from '../process/temporary.ts';
import { makeFolder } from '../store/make-folder.ts';
import { canKeepState, prepareStateFolder } from '../store/state-folder.ts';
import { isFile, readText } from '../text/files.ts';
import { MB } from '../text/units.ts';
import { assertSandbox, sandboxProgram } from './available.ts';
import { type Bounds, boundsFor, RUN_LATER, settingsOf, type Tenant } from './bounds.ts';
import { bubblewrap } from './bubblewrap.ts';
import { listsAllLocalPorts, localPorts } from './hosts.ts';
import { macVariables, privateLoopback, withInnerHome } from './macos.ts';
import { watchForPlanted } from './planted.ts';
import { isMac } from './platform.ts';
import { seatbelt } from './seatbelt.ts';

/** What toolchains need of the user's environment. No key is among them. */
const TOOLCHAIN =
  /^(?:PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|CI|LANG(?:UAGE)?|LC_\w+|XDG_(?:CACHE|CONFIG|DATA|STATE)_HOME|(?:https?|all|no)_proxy|\w*(?:CA_BUNDLE|CA_CERTS|CAINFO|CAFILE)|SSL_CERT_\w+|NODE_(?:ENV|OPTIONS|PATH)|(?:NVM|VOLTA|PYENV|RBENV|ASDF|MISE|CONDA|RUSTUP|DOTNET)_\w+|npm_config_(?:cache|registry|prefix)|PYTHON\w+|VIRTUAL_ENV|(?:PIP|UV)_(?:CACHE_DIR|CERT|INDEX_URL)|GO(?:ROOT|PATH|CACHE|MODCACHE|FLAGS|PROXY|SUMDB|NOSUMDB|PRIVATE|TOOLCHAIN|WORK)|CGO_\w+|CARGO_(?:HOME|TARGET_DIR)|RUSTFLAGS|DEVELOPER_DIR|SDKROOT|JAVA_(?:HOME|TOOL_OPTIONS)|(?:MAVEN|GRADLE)_(?:OPTS|HOME|USER_HOME)|GEM_(?:HOME|PATH)|CC|CXX|(?:C|CXX|LD)FLAGS|(?:LD_LIBRARY|PKG_CONFIG)_PATH|GIT_CONFIG_NOSYSTEM)$/i;
const IS_SECRET = /token|secret|passw|credential|_key\b/i;
const PROXY_PORT = 43128;

/** What sets an experiment's sandbox apart. */
export interface Strictness {
  /** Without `sandbox.hosts` it has a loopback of its own, and no other network. */
  isOffline?: boolean;
  /** The caller has chosen the variables. */
  keepsEnvironment?: boolean;
  hides?: readonly string[];
}

/** Runs programs inside an operating-system sandbox, with the bounds that the user's config gives. */
export class Sandbox {
  /** What it has refused, and has seen itself refuse. */
  readonly denials: string[] = [];
  private readonly settings: SandboxSettings;

  constructor(
    private readonly config: Config,
    private readonly warn: (message: string) => void,
    private readonly strictness: Strictness = {},
  ) {
    const settings = config.user.settings.sandbox ?? {};
    this.settings = { ...settings, hide: [...(settings.hide ?? []), ...(strictness.hides ?? [])] };
  }

  /** An agent's environment has been chosen for it already. Any other program's is cleaned here. */
  enclosure(tenant: Tenant, { isAgent = false } = {}): Enclosure {
    return async (program) => {
      const { hosts } = this.settings;
      const hasNetwork = !hosts && !this.strictness.isOffline;
      await assertSandbox({ hasNetwork });
      const own = await openTemporaryFolder('sandbox');
      const bounds = await this.boundsFor({ ...tenant, writes: [...(tenant.writes ?? []), own.path] });
      const env = {
        ...(isAgent || this.strictness.keepsEnvironment ? program.env : this.cleaned(program.env)),
        TMPDIR: own.path,
        ...this.ownSettings(own.path),
      };
      const socket = isMac() ? undefined : join(own.path, 'gateway');
      const gateway =
        hosts && (await (await import('./gateway.ts')).openGateway(socket, hosts, (message) => this.deny(message)));
      const words = [...(hosts && socket ? relayWords(socket, hosts) : []), program.command, ...program.args];
      const args = isMac()
        ? seatbelt(withInnerHome(bounds), hasNetwork ? 'open' : await privateLoopback(hosts ?? [], gateway?.port))
        : bubblewrap(
            {
              bounds,
              // Any other variable may name a socket, such as Docker's.
              needed: neededBy(tenant, words, isAgent ? env : this.cleaned(env)),
              swaps: [...cacheSwap(), ...blankSwap(bounds, own.path)],
              hasNetwork,
            },
            program.cwd,
          );
      const granted = this.settings.write ?? [];
      const watched = RUN_LATER.map((name) => join(tenant.folder, name)).filter(
        (path) => !granted.includes(path) && !/\/\.(?:polaris|git)$/.test(path),
      );
      const clearPlanted = watchForPlanted([...watched, ...settingsOf(tenant.preset)]);
      return {
        command: sandboxProgram(),
        args: [...args, ...words],
        cwd: program.cwd,
        env: {
          ...env,
          ...(isMac() && macVariables(own.path, env)),
          ...(hosts && proxyVariables(hosts, gateway?.port)),
        },
        release: async () => {
          gateway?.close();
          for (const message of clearPlanted()) this.warn(message);
          await own.remove();
        },
      };
    };
  }

  async boundsFor(tenant: Tenant): Promise<Bounds> {
    const top = findProject(tenant.folder);
    if (
      top &&
      canKeepState(top) &&
      !checkoutBehind(top) &&
      existsSync(join(top, '.git/HEAD')) &&
      !existsSync(join(top, STATE_FOLDER))
    )
      prepareStateFolder(top);
    const hooks =
      top && gitFolder(top) && !checkoutBehind(top)
        ? await (HOOKS.get(top) ?? HOOKS.set(top, gitPath(top, 'hooks')).get(top))
        : undefined;
    return boundsFor(this.settings, tenant, hooks);
  }

  private deny(message: string): void {
    if (!this.denials.includes(message)) this.warn(message);
    this.denials.push(message);
  }

  private cleaned(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    const isPassed = (name: string) =>
      (TOOLCHAIN.test(name) && !IS_SECRET.test(name)) || this.settings.pass_env?.includes(name) || name === 'CI';
    // What differs from this process's own was set by Polaris.
    return Object.fromEntries(
      Object.entries(env).filter(([name, value]) => value !== process.env[name] || isPassed(name)),
    );
  }

  /** A Polaris command inside, such as the lent server, gets a config without keys and a state of its own. */
  private ownSettings(folder: string): NodeJS.ProcessEnv {
    const { embeddings } = this.config.user.settings;
    writeFileSync(
      join(folder, 'config.yaml'),
      JSON.stringify(embeddings === undefined || typeof embeddings !== 'string' ? {} : { embeddings }),
    );
    return { POLARIS_CONFIG: join(folder, 'config.yaml') };
  }
}

const HOOKS = new Map<string, Promise<string>>();

/** Polaris's own folders are swapped for ones that nothing outside reads. A workspace that lies in them is mounted after. */
function cacheSwap(): [string, string][] {
  return (['cache', 'state'] as const).map((kind) => {
    const shown = join(userFolder('cache'), 'sandbox', kind);
    for (const folder of [shown, userFolder(kind)]) makeFolder(folder);
    return [shown, realpathSync(userFolder(kind))];
  });
}

function blankSwap({ blanks }: Bounds, folder: string): [string, string][] {
  return [...blanks].map(([place, text], index) => {
    const shown = join(folder, `.blank-${index}`);
    writeFileSync(shown, text);
    return [shown, place];
  });
}

function neededBy({ folder }: Tenant, words: readonly string[], env: NodeJS.ProcessEnv): string[] {
  const named = Object.values(env).flatMap((value) => value?.split(':') ?? []);
  return [homedir(), installedFile('.'), ...words, ...named, gitFolder(folder) ?? '', ...alternatesOf(folder)];
}

/** A workspace reads its history from the user's checkout. */
function alternatesOf(folder: string): string[] {
  const file = join(folder, '.git/objects/info/alternates');
  return isFile(file) ? (readText(file, MB)?.split('\n') ?? []) : [];
}

/** The relay listens on loopback inside: as the proxy, and on each port of the machine's own that is listed. */
function relayWords(gateway: string, hosts: readonly string[]): string[] {
  return [
    process.execPath,
    installedFile('reporters/sandbox-relay.cjs'),
    gateway,
    [PROXY_PORT, ...localPorts(hosts)].join(','),
  ];
}

function proxyVariables(hosts: readonly string[], port = PROXY_PORT): NodeJS.ProcessEnv {
  const address = `http://127.0.0.1:${port}`;
  const direct = listsAllLocalPorts(hosts) ? '' : 'localhost,127.0.0.1,::1';
  const variables = { HTTP_PROXY: address, HTTPS_PROXY: address, ALL_PROXY: address, NO_PROXY: direct };
  const lower = Object.entries(variables).map(([name, value]) => [name.toLowerCase(), value] as const);
  return { ...variables, ...Object.fromEntries(lower), NODE_USE_ENV_PROXY: '1' };
}
