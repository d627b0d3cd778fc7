import { expect, test } from 'vitest';
import { claimsOn } from '../../../src/core/routing/ownership.ts';

test.each([
  ['*.tsx', 'src/deep/App.tsx', true],
  ['*.tsx', 'src/App.ts', false],
  ['*.{css,scss}', 'a.scss', true],
  ['api/', 'src/api/users.ts', true],
  ['src/api', 'src/api/users.ts', true],
  ['src/api', 'lib/src/api/users.ts', false],
  ['/README.md', 'docs/README.md', false],
  ['*.yml', '.github/workflows/ci.yml', true],
])('%s covers %s: %s', (pattern, path, covers) => {
  expect(claimsOn([path], { [pattern]: 'a' })).toEqual(covers ? [{ pattern, path }] : []);
});

test('a path belongs to the most specific pattern', () => {
  expect(claimsOn(['src/admin/App.tsx'], { '*.tsx': 'a', 'src/admin/**': 'b' })).toMatchObject([
    { pattern: 'src/admin/**' },
  ]);
});

test('the owner of the most paths comes first, and then the owner of the first', () => {
  const first = (...paths) => claimsOn(paths, { '*.css': 'a', '*.tsx': 'a', '*.py': 'b' })[0].path;
  expect([first('x.py', 'y.css', 'z.tsx'), first('x.py', 'y.css')]).toEqual(['y.css', 'x.py']);
});
