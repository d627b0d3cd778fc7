import { execFileSync, spawnSync } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { until } from '../../support/sandbox.ts';

/** Runs tmux against a server of the test's own. The sandbox needs `tmux` among its tools. */
export function privateTmux(box) {
  box.env.TMUX_TMPDIR = box.base;
  onTestFinished(() => void spawnSync('tmux', ['kill-server'], { env: box.env }));
  return (...args) => execFileSync('tmux', args, { env: box.env, cwd: box.dir, encoding: 'utf8', stdio: 'pipe' });
}

/** An interactive shell in the project, on a terminal of 80 columns. */
export function openTerminal(box, { rows = 50 } = {}) {
  const tmux = privateTmux(box);
  tmux('new-session', '-d', '-x', '80', '-y', String(rows), 'env', 'PS1=$ ', 'HISTFILE=', 'bash', '--norc');
  tmux('set', 'status', 'off');
  const screen = () => tmux('capture-pane', '-p', '-J');
  return {
    tmux,
    screen,
    press: (key) => tmux('send-keys', key),
    type: (line) => tmux('send-keys', '-l', `${line}\n`),
    /** Waits until the screen matches, and returns it. */
    shows: (pattern) => until(() => pattern.test(screen()) && screen()),
  };
}
