import { afterEach, expect, test, vi } from 'vitest';
import { Output } from '../../src/cli/terminal.ts';

afterEach(() => vi.unstubAllEnvs());

test.each([
  { isTTY: true, env: {}, red: '\x1b[31ma\x1b[39m' },
  { isTTY: false, env: {}, red: 'a' },
  { isTTY: true, env: { NO_COLOR: '1' }, red: 'a' },
  { isTTY: true, env: { FORCE_COLOR: '0' }, red: 'a' },
  { isTTY: false, env: { FORCE_COLOR: '1', NO_COLOR: '1' }, red: '\x1b[31ma\x1b[39m' },
])('colour follows the terminal ($isTTY) and $env', ({ isTTY, env, red }) => {
  for (const [name, value] of Object.entries({ TERM: 'xterm', NO_COLOR: '', FORCE_COLOR: '', ...env }))
    vi.stubEnv(name, value);
  expect(new Output({ isTTY }).style.red('a')).toBe(red);
});
