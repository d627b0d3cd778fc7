import { execFileSync, spawn } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished as onThisTestFinished } from 'vitest';
import which from 'which';
import { stringify } from 'yaml';

export const ROOT = resolve(import.meta.dirname, '../..');

/** POLARIS_TEST_BIN points the tests at an installed package instead of this checkout. */
export const BIN = process.env.POLARIS_TEST_BIN ?? join(ROOT, 'bin');

// The only programs on a test's PATH, so that no test can find a coding agent that the machine has.
const BASIC_TOOLS =
  'git sh bash env cat cp cut dirname basename grep head tail ls mkdir mv rm sed sleep test touch tr true false uname wc ps'.split(
    ' ',
  );

/**
 * A throw-away HOME, PATH and project folder, removed when the test ends.
 * `files` are written to the project and, unless `git` is false, committed. `tools` are added to PATH.
 * A concurrent test passes its own `onTestFinished`.
 */
export function sandbox({ files = {}, git = true, config = {}, tools = [], onTestFinished = onThisTestFinished } = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'polaris-test-')));
  const [dir, home, path, tmp] = ['project', 'home', 'path', 'tmp'].map((name) => join(base, name));
  for (const folder of [dir, home, path, tmp]) mkdirSync(folder);
  symlinkSync(process.execPath, join(path, 'node'));
  const named = tools.map((tool) => (tool === 'bwrap' && process.platform === 'darwin' ? 'sandbox-exec' : tool));
  for (const tool of new Set([...BASIC_TOOLS, ...named])) symlinkSync(which.sync(tool), join(path, tool));

  const running = new Set();
  onTestFinished(async () => {
    for (const child of running) child.kill('SIGKILL');
    await Promise.all([...running].map((child) => child.done));
    rmSync(base, { recursive: true, force: true, maxRetries: 5 });
  });

  const box = {
    onTestFinished,
    base,
    dir,
    home,
    /** The folder on PATH, for a test that needs to put a program there. */
    path,
    // A test's machine is throw-away, so experiments need no sandbox there.
    env: { HOME: home, PATH: `${BIN}:${path}`, TMPDIR: tmp, LANG: 'C.UTF-8', GIT_CONFIG_NOSYSTEM: '1', CI: 'true' },
    configFile: join(home, '.config/polaris/config.yaml'),
    settings: {},

    /** Writes files by their paths from the project. A script with `#!` is made executable. */
    write(entries) {
      for (const [name, content] of Object.entries(entries)) {
        const file = resolve(dir, name);
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, content);
        if (typeof content === 'string' && content.startsWith('#!')) chmodSync(file, 0o755);
      }
    },
    read: (name) => readFileSync(resolve(dir, name), 'utf8'),
    exists: (name) => existsSync(resolve(dir, name)),
    remove: (name) => rmSync(resolve(dir, name), { recursive: true }),

    /** Sets top-level keys of the user's config. */
    configure(settings) {
      box.write({ [box.configFile]: stringify(Object.assign(box.settings, settings)) });
    },

    git: (...args) => execFileSync('git', args, { cwd: dir, env: box.env, encoding: 'utf8', stdio: 'pipe' }).trimEnd(),
    commit(message = 'Change') {
      box.git('add', '--all');
      box.git('commit', '--quiet', '--allow-empty', '--message', message);
      return box.git('rev-parse', 'HEAD');
    },

    /** Starts a command. `child.output` fills as it runs, and `child.done` gives `{ code, stdout, stderr }`. */
    start([command, ...args], { cwd = '.', env = {}, input } = {}) {
      const child = spawn(command, args, {
        cwd: resolve(dir, cwd),
        env: { ...box.env, ...env },
        stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
        // Without a controlling terminal, nothing can prompt the person who runs the tests.
        detached: true,
      });
      const output = { stdout: '', stderr: '' };
      child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
      child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
      child.stdin?.on('error', () => child.stdin.destroy()).end(input);
      const done = new Promise((settle, fail) => {
        child.on('error', fail).on('close', (code, signal) => {
          running.delete(child);
          settle({ code: code ?? signal, ...output });
        });
      });
      running.add(child);
      return Object.assign(child, { output, done });
    },
    run: (words, options) => box.start(words, options).done,
    shell: (script, options) => box.run(['bash', '-c', script], options),
  };

  box.write({
    [join(home, '.gitconfig')]: '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n',
  });
  // By default no test downloads the embedding model.
  box.configure({ embeddings: 'none', ...config });
  box.write(files);
  if (git) {
    box.git('init', '--quiet');
    box.commit('Start');
  }
  return box;
}

/** Waits until `probe` gives something truthy, and returns that. */
export async function until(probe) {
  const deadline = Date.now() + 120_000;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`never became true: ${probe}`);
    await sleep(25);
  }
}

/** A zombie has ended, though it can still be signalled. */
export function isAlive(pid) {
  const states = execFileSync('ps', ['-A', '-o', 'pid=,stat='], { encoding: 'utf8' });
  return new RegExp(`^\\s*${Number(pid)}\\s+[^Z\\s]`, 'm').test(states);
}

export const jsonLines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
