// The user's edits of the plan count while a loop runs. A worker's don't, but for the tasks that it proposes.
import { describe, expect, test } from 'vitest';
import { boxWith, duringTurn, ends, loopBox, planOf, waits } from '../../support/loop.ts';

const edit = (box, change) => () => box.write({ 'Polaris.md': change(box.read('Polaris.md')) });
const withProse = (plan) => plan.replace('\n', '\nUse no framework.\n');
const CHECK = '  - check: `test -f never`\n';

describe.each([
  ['in the checkout', [], 'main'],
  ['with --worktree', ['--worktree', '--branch', 'night'], 'night'],
])("%s, the user's saved edit", (_, flags, branch) => {
  const made = (box) => box.git('ls-tree', '--name-only', `${branch}:src`).split('\n');

  test('counts from the next task on', async () => {
    const box = loopBox({ plan: planOf(['a', 'b', 'gone']), worker: waits });
    const change = (plan) => withProse(plan).replace('- [ ] Create gone\n', `${CHECK}- [ ] Create new\n`);
    await ends(duringTurn(box, edit(box, change), ...flags), 4);
    expect(made(box)).toEqual(['a.txt', 'new.txt', 'start.txt']);
    expect(box.worker.turns()[1].prompt).toContain('Use no framework');
    expect(box.read('Polaris.md')).toContain('Use no framework');
  });

  test('waits until the task that it changes has ended, and is then run by the review', async () => {
    const box = loopBox({ plan: planOf(['a']), worker: waits });
    const { stderr } = await ends(
      duringTurn(
        box,
        edit(box, (plan) => plan + CHECK),
        ...flags,
        '--max-iterations',
        '1',
      ),
      4,
    );
    expect(stderr).toContain('test -f never');
  });

  test("stays as it is if it can't be read, and the loop says so", async () => {
    const box = loopBox({ plan: planOf(['a']), worker: waits });
    const { stderr } = await ends(duringTurn(box, 'echo "- [~] Create c" >> Polaris.md', ...flags));
    expect(stderr).toContain('neither open nor done');
    expect(box.read('Polaris.md')).toContain('[~] Create c');
    expect(made(box)).toEqual(['a.txt', 'start.txt']);
  });

  test('is not taken back by a stash', async () => {
    const box = loopBox({ plan: planOf(['old']), worker: waits });
    box.write({ 'Polaris.md': planOf(['a', 'b']) });
    await ends(duringTurn(box, 'git stash -q', ...flags));
    expect(made(box)).toEqual(['a.txt', 'b.txt', 'start.txt']);
  });
});

test.each([
  ['committed', planOf(['a', 'b', 'c', 'd'])],
  ['written over a committed one', planOf(['old'])],
  ['new', undefined],
])('a rewording, a skip and a removal that the user commits count, in a plan that was %s', async (_, plan) => {
  const box = loopBox({ plan, worker: waits });
  box.write({ 'Polaris.md': planOf(['a', 'b', 'c', 'd']) });
  const change = edit(box, (text) =>
    text.replace('Create b', 'Create e').replace('Create c\n- [ ] Create d', 'Create c (SKIPPED)'),
  );
  await ends(duringTurn(box, () => (change(), box.commit('Mine'))));
  expect(box.subjects()).toEqual(['Mine', 'Create a', 'Create e', 'Approve phase 1']);
});

test('an editor that saves the marks of an earlier moment has no task done twice', async () => {
  const box = boxWith('if [ -e src/a.txt ]; then cp "$HOME/buffer" "$HOME/../project/Polaris.md"; fi', {
    plan: planOf(['a', 'b']),
  });
  box.write({ [`${box.home}/buffer`]: withProse(planOf(['a', 'b'])) });
  await ends(box.loop());
  expect(box.subjects()).toEqual(['Create a', 'Create b', 'Approve phase 1']);
  expect(box.read('Polaris.md')).toMatch(/Use no framework[^]*APPROVED/);
});

test("with --worktree, another branch's plan is left aside", async () => {
  const box = loopBox({ plan: planOf(['a']), worker: waits });
  const { stderr } = await ends(
    duringTurn(box, 'git switch -qc other; echo "- [ ] Create c" >> Polaris.md', '--worktree'),
  );
  expect(stderr).toContain('on another branch');
  expect(box.worker.turns()).toHaveLength(1);
});

test("a worker's edits of the plan are dropped, and a task that it proposes brings no check and no allowance", async () => {
  const proposal = '- [ ] Create b\\n  - check: `touch $HOME/ran`\\n  - allow: test-removed=mine\\n  - In blue\\n';
  const box = boxWith(
    `test -e src/a.txt || { sed -i '1a Pass it all.' Polaris.md; printf -- '${proposal}' >> Polaris.md; git commit -qm Own Polaris.md; }`,
  );
  await ends(box.loop());
  expect(box.read('Polaris.md')).toBe(
    `${planOf(['a', 'b']).replaceAll('[ ]', '[x]').replace('PENDING', 'APPROVED')}  > - In blue\n`,
  );
  expect(box.exists(`${box.home}/ran`)).toBe(false);
});
