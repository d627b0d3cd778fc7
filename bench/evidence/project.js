import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cloneOf, git, lines } from '../search/history.js';

/** A new checkout of a set's repository, with its dependencies installed and its one check named. */
export function openProject({ repo, commit, setup, test }, clones, qa = {}) {
  const home = mkdtempSync(join(tmpdir(), 'polaris-evidence-'));
  const folder = join(home, 'project');
  git(home, 'clone', '--quiet', '--shared', '--no-checkout', cloneOf(repo, clones), folder);
  git(folder, 'checkout', '--quiet', '-B', 'bench', commit);
  git(folder, 'config', 'user.name', 'Bench');
  git(folder, 'config', 'user.email', 'bench@example.com');
  const exclude = join(folder, '.git/info/exclude');
  appendFileSync(exclude, '.polaris/\n.venv/\nnode_modules/\ntarget/\nCargo.lock\n');
  execFileSync('sh', ['-c', setup], { cwd: folder, stdio: 'ignore' });
  // An older commit may not ignore what the setup wrote, which would then count as part of its change.
  for (const path of lines(git(folder, 'ls-files', '--others', '--ignored', '--exclude-standard', '--directory'))) {
    appendFileSync(exclude, `/${path}\n`);
  }
  mkdirSync(join(folder, '.polaris'));
  writeFileSync(join(folder, '.polaris/config.yaml'), JSON.stringify({ qa: { ...qa, checks: { test } } }));

  const patchFile = join(home, 'patch.json');
  const agent = { command: 'node', args: [join(import.meta.dirname, 'agent.js'), patchFile] };
  const env = { ...process.env, POLARIS_CONFIG: join(home, 'config.yaml') };
  writeFileSync(env.POLARIS_CONFIG, JSON.stringify({ agents: { scripted: agent }, embeddings: 'none' }));
  return {
    home,
    folder,
    patchFile,
    env,
    /** The lines of JSON that one of Polaris's commands prints. */
    polaris(name, ...args) {
      const options = { cwd: folder, env, encoding: 'utf8', input: '', maxBuffer: 1 << 28 };
      const { stdout, stderr } = spawnSync(join(import.meta.dirname, '../../bin', name), args, options);
      if (!stdout) throw new Error(`${name} in ${repo}: ${stderr}`);
      return stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
    },
    remove: () => rmSync(home, { recursive: true, force: true }),
  };
}
