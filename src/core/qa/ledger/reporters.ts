import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { installedFile } from '../../installation.ts';
import { openTemporaryFolder, type TemporaryFolder } from '../../process/temporary.ts';
import { shellWord } from '../../text/printable.ts';
import type { TestResult } from './ledger.ts';
import { LINTING_COMMANDS, MAVEN_SKIPS, writeIdleLinters } from './linters.ts';
import { writeRestorers } from './restorers.ts';
import { mavenSelection } from './runners/jvm.ts';

/** Programs that take no reporter from the environment, and the first words with which they run tests. */
const SHIMMED = { go: 'test', cargo: 'test|t|nextest|+*', dotnet: 'test', ctest: '*' };
/** Where tox.ini, tox.toml and pyproject.toml keep what all of tox's environments share. */
const TOX_DEFAULTS = ['testenv', 'env_run_base', 'tool.tox.env_run_base'];
const MAX_NAMED = 50;
/** These take their names on a command line, so for many tests they run whole files. */
const BY_FILE = /^(?:node|vitest|jest)$/;

/** What a run asks of the runners. */
export interface Orders {
  /** Run these tests alone, where the runner can. */
  only?: readonly TestResult[];
  /** Keep the variables by which a runner shows itself from the code under test. */
  hidesMarkers?: boolean;
  /** Pass over the linters that the check runs beside its tests. */
  skipsLinters?: boolean;
}

/** A copy of `reporters/`, which makes test runners write down their results without a change to their command. */
export class Reporters {
  private constructor(private readonly home: TemporaryFolder) {}

  static async install(): Promise<Reporters> {
    const home = await openTemporaryFolder('reporters');
    cpSync(installedFile('reporters'), home.path, { recursive: true });
    mkdirSync(join(home.path, 'bin'));
    return new Reporters(home);
  }

  get path(): string {
    return this.home.path;
  }

  get results(): string {
    return join(this.path, 'results');
  }

  /**
   * Gets ready for one run of `scripts` in `folder`, which is the checkout at `root` or stands in for it. Returns its
   * environment.
   */
  prepare(
    env: NodeJS.ProcessEnv,
    { folder, root, scripts }: { folder: string; root: string; scripts: string },
    orders: Orders,
  ): NodeJS.ProcessEnv {
    const { path } = this;
    rmSync(this.results, { recursive: true, force: true });
    mkdirSync(this.results);
    this.tell('only.json', orders.only && chosen(orders.only, folder));
    this.tell('moved.json', folder !== root && [root, folder]);
    this.tell('hide-markers.json', orders.hidesMarkers);
    this.tell('skip-linters.json', orders.skipsLinters);
    this.writeShims(env.PATH, orders);
    writeIdleLinters(join(path, 'bin'), orders.skipsLinters ? scripts : '', env.PATH);
    const own = { NODE_OPTIONS: `--require "${join(path, 'node/preload.cjs')}"`, PYTHONPATH: join(path, 'python') };
    const restorers = join(path, 'restorers');
    const hasRestorers = writeRestorers(restorers, scripts, own, env.PATH);
    const joined = (separator: string, ...parts: (string | undefined)[]) =>
      parts.filter(Boolean).join(separator) || undefined;
    return {
      ...env,
      PATH: joined(':', hasRestorers ? restorers : undefined, join(path, 'bin'), env.PATH),
      NODE_OPTIONS: joined(' ', env.NODE_OPTIONS, own.NODE_OPTIONS),
      PYTHONPATH: joined(':', own.PYTHONPATH, env.PYTHONPATH),
      TOX_OVERRIDE: joined(';', env.TOX_OVERRIDE, ...TOX_DEFAULTS.map((table) => `${table}.pass_env+=PYTHONPATH`)),
      RUBYLIB: joined(':', env.RUBYLIB, join(path, 'ruby')),
      RUBYOPT: joined(' ', env.RUBYOPT, '-rpolaris_reporter'),
      // An empty entry stands for PHP's own folder of settings.
      PHP_INI_SCAN_DIR: `${env.PHP_INI_SCAN_DIR ?? ''}:${join(path, 'php')}`,
      POLARIS_REPORTERS: path,
      MAVEN_OPTS: joined(
        ' ',
        env.MAVEN_OPTS,
        mavenSelection(orders.only ?? []),
        orders.skipsLinters ? MAVEN_SKIPS : '',
      ),
    };
  }

  remove(): Promise<void> {
    return this.home.remove();
  }

  private tell(name: string, value: unknown): void {
    if (value) writeFileSync(join(this.path, name), JSON.stringify(value));
    else rmSync(join(this.path, name), { force: true });
  }

  /** A program that is not installed gets no shim, so that it is still seen to be missing. */
  private writeShims(path: string | undefined, { skipsLinters }: Orders): void {
    for (const [name, words] of Object.entries(SHIMMED)) {
      const real = which.sync(name, { path, nothrow: true });
      if (!real) continue;
      const shim = [process.execPath, join(this.path, `shims/${name}.cjs`)].map(shellWord).join(' ');
      const idle = skipsLinters && LINTING_COMMANDS[name] ? `${LINTING_COMMANDS[name]}) exit 0;; ` : '';
      const script = `#!/bin/sh\ncase $1 in ${idle}${words}) exec ${shim} "$@";; esac\nexec ${shellWord(real)} "$@"\n`;
      writeFileSync(join(this.path, 'bin', name), script, { mode: 0o755 });
    }
  }
}

function chosen(tests: readonly TestResult[], folder: string) {
  const entries = tests.map(({ runner, file, compiled = file, selector, target }) => {
    const isWholeFile = tests.length > MAX_NAMED && BY_FILE.test(runner);
    return { runner, file: join(folder, compiled), selector: isWholeFile ? undefined : selector, target };
  });
  return [...new Map(entries.map((entry) => [JSON.stringify(entry), entry])).values()];
}
