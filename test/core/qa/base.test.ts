import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resolveBase } from '../../../src/core/qa/base.ts';
import { qaConfig } from '../../support/qa.ts';
import { sandbox } from '../../support/sandbox.ts';

/** `feature` is checked out. It left `main` at `fork`, and both have moved on. */
function branched() {
  const box = sandbox({ files: qaConfig({ checks: { unit: 'true' } }) });
  const fork = box.commit('Fork');
  const tip = box.commit('Later on main');
  box.git('checkout', '--quiet', '-b', 'feature', fork);
  box.commit('Work');
  const clone = (...flags) => {
    box.git('clone', '--quiet', ...flags, `file://${box.dir}`, '../clone');
    return join(box.base, 'clone');
  };
  return { box, fork, tip, clone };
}

test('the base is where the branch left the default branch, or the branch that is named', async () => {
  const { box, fork } = branched();

  expect(await resolveBase(box.dir, undefined)).toBe(fork);
  expect(await resolveBase(box.dir, 'main')).toBe(fork);
  box.git('checkout', '--quiet', '--detach');
  expect(await resolveBase(box.dir, undefined)).toBe(fork);
});

test('a clone of a working repository does not take its own branch for the default', async () => {
  const { fork, clone } = branched();

  expect(await resolveBase(clone(), undefined)).toBe(fork);
});

test("the remote's word on its default branch counts", async () => {
  const { box, fork, clone } = branched();
  box.git('branch', '--move', 'main', 'stable');
  box.git('checkout', '--quiet', 'stable');

  expect(await resolveBase(clone('--branch', 'feature'), undefined)).toBe(fork);
});

test('on the default branch the change is what is not pushed, or not committed', async () => {
  const { box, tip, clone } = branched();
  box.git('checkout', '--quiet', 'main');
  const folder = clone('--depth', '1');
  box.git('-C', folder, 'commit', '--quiet', '--allow-empty', '--message', 'Unpushed');

  expect(await resolveBase(box.dir, undefined)).toBe(tip);
  expect(await resolveBase(folder, undefined)).toBe(tip);
});

test.each([[[]], [['--no-single-branch']]])(
  'a shallow clone %j that lacks the base gets advice that works',
  async (flags) => {
    const { box, fork, clone } = branched();
    const cwd = clone('--depth', '1', ...flags);
    const { code, stderr } = await box.run(['polaris-qa'], { cwd });

    expect(code).toBe(2);
    expect((await box.run(['polaris-qa', '--only', 'checks'], { cwd })).code).toBe(0);
    await box.shell(/git fetch [^;]+/.exec(stderr)[0], { cwd });
    expect(await resolveBase(cwd, undefined)).toBe(fork);
  },
);

test('a base that is no commit is refused', async () => {
  await expect(resolveBase(branched().box.dir, '--nope')).rejects.toThrow('the base "--nope" is not a commit');
});
