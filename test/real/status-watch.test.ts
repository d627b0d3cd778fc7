import { expect, test } from 'vitest';
import { sandbox, until } from '../support/sandbox.ts';
import { shopBox } from '../support/shop-run.ts';
import { openTerminal } from './support/tmux.ts';

function terminalIn(box) {
  const terminal = openTerminal(box, { rows: 24 });
  const modes = () =>
    terminal.tmux('display', '-p', 'alternate=#{alternate_on} cursor=#{cursor_flag} wrap=#{wrap_flag}').trim();
  return { ...terminal, modes };
}

const RESTORED = 'alternate=0 cursor=1 wrap=1';

test('--watch follows a loop, and fits the terminal as it is resized', async () => {
  const box = shopBox({ tools: ['tmux'], pauseAt: ['replay', 'Login.tsx'], extra: '\x1b]2;renamed\x07\x1b[?1049l' });
  const { tmux, screen, type, shows, modes } = terminalIn(box);
  type('polaris-status --watch');
  await shows(/0 of 7 tasks done/);
  expect(screen()).toMatch(/ログイン画面.*…$/m);

  const loop = box.start(['polaris-loop', '--jobs', '2']);
  await shows(/^Worker \d {2}designer, working for \d+s: Translate.*\n(?: +│.*\n)* +│ The change is made/m);
  for (const label of ['Loop', 'Plan', 'Worker 1', 'Worker 2', 'Last QA', 'Notes', 'Usage', 'Index', 'q quits'])
    expect(screen()).toMatch(new RegExp(`^${label}`, 'm'));
  expect(modes()).toBe('alternate=1 cursor=0 wrap=0');
  expect(tmux('display', '-p', '#{pane_title}')).not.toContain('renamed');

  tmux('resize-window', '-x', '120', '-y', '40');
  await shows(/▸ Rotate .* shows a replay$/m);
  tmux('resize-window', '-x', '40', '-y', '12');
  await shows(/^Loop {6}running[^]*^Usage.{34}…\n[^]*q quits\n$/m);

  box.go();
  expect((await loop.done).code).toBe(0);
  await shows(/^Loop {6}finished/);
});

test.each([
  ['q', 0],
  ['C-c', 130],
])('after %s the terminal is as it was', async (key, code) => {
  const box = sandbox({ tools: ['tmux', 'stty'] });
  const { press, screen, type, shows, modes } = terminalIn(box);
  type('stty -g > ../before; polaris-status --watch; code=$?; stty -g > ../after; echo "exit $code"');
  await shows(/q quits/);
  press(key);
  await shows(new RegExp(`^exit ${code}$`, 'm'));
  expect(screen()).not.toContain('q quits');
  expect(modes()).toBe(RESTORED);
  expect(box.read('../after')).toBe(box.read('../before'));
});

test('Ctrl-Z gives the terminal back, and fg takes it again', async () => {
  const { press, type, shows, modes } = terminalIn(sandbox({ tools: ['tmux'] }));
  type('polaris-status --watch');
  await shows(/q quits/);
  press('C-z');
  await shows(/Stopped/);
  expect(modes()).toBe(RESTORED);
  type('fg');
  await shows(/^Loop[^]*q quits/);
  press('q');
  await until(() => modes() === RESTORED);
});
