import { expect, test } from 'vitest';
import { readHead } from '../../../src/core/git/head.ts';
import { sandbox } from '../../support/sandbox.ts';

const NEXT = 'git commit -qm Next --allow-empty';

test.each([
  ['a branch', 'git switch -qc fix/a+b', '.', 'fix/a+b'],
  ['a packed branch', `git branch maintenance; ${NEXT}; git pack-refs --all`, '.', 'main'],
  ['a branch that has moved since it was packed', `git pack-refs --all; ${NEXT}`, '.', 'main'],
  ['a detached HEAD', 'git switch -q --detach', '.', null],
  ['a linked worktree', 'git worktree add -qb side ../side', '../side', 'side'],
  [
    'an alias of a branch',
    'git symbolic-ref refs/heads/old refs/heads/main; git symbolic-ref HEAD refs/heads/old',
    '.',
    'main',
  ],
])('HEAD is read as git reads it, for %s', async (_, script, cwd, branch) => {
  const box = sandbox();
  await box.shell(script);
  expect(await readHead(`${box.dir}/${cwd}`)).toEqual({ branch, commit: box.git('-C', cwd, 'rev-parse', 'HEAD') });
});

test('a branch with no commit has none', async () => {
  const box = sandbox();
  box.git('switch', '--quiet', '--orphan', 'new');
  expect(await readHead(box.dir)).toEqual({ branch: 'new', commit: null });
});
