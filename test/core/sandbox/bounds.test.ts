import { expect, test } from 'vitest';
import { mayReach } from '../../../src/core/sandbox/bounds.ts';

const BOUNDS = { writable: ['/p'], guarded: ['/p/.git'], hidden: ['/p/cl\u00e9s'], blanks: new Map() };

test.each(['.GIT/config', '.Envrc', '.v\u017fcode/tasks.json', '.g\u200cit/config', 'cle\u0301s/a'])(
  '%j is out of bounds, since a Mac takes it for a name that is',
  (name) => {
    expect(mayReach(BOUNDS, '/p', `/p/${name}`, 'edit')).toBe(false);
  },
);

test('a name that only starts alike is within bounds', () => {
  expect(mayReach(BOUNDS, '/p', '/p/.GITHUB/ci.yml', 'edit')).toBe(true);
});
