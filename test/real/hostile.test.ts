// Needs root, to mount small disks and to become another user.
import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { addAgent } from '../support/agents.ts';
import { loopBox, planOf } from '../support/loop.ts';

const COMMANDS = [
  'polaris-search fine',
  'polaris-index',
  'polaris-ask talker Hello',
  'polaris-qa --only checks,guard',
  'polaris-plan',
  'polaris-route Hello',
  'polaris-usage',
  'polaris-status',
  'polaris-agents',
];

/** Moves the project onto a disk of its own. */
function onSmallDisk(box) {
  const copy = join(box.base, 'copy');
  cpSync(box.dir, copy, { recursive: true });
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=4m', 'tmpfs', box.dir]);
  onTestFinished(() => void execFileSync('umount', ['--lazy', box.dir]));
  cpSync(copy, box.dir, { recursive: true });
}

async function outcomes(box, prefix = '') {
  const results = [];
  for (const command of COMMANDS) results.push({ command, ...(await box.shell(prefix + command)) });
  return results;
}

/** It worked, or it said in two lines why not. */
const isGraceful = ({ code, stderr }) =>
  code === 0 || (code === 3 && /^polaris-\w+: .+\n.*(disk|write).*\n$/.test(stderr));

function project(tools) {
  const box = loopBox({ plan: planOf(['a']), tools });
  addAgent(box, 'talker', () => 'Hello.');
  return box;
}

describe.runIf(process.getuid() === 0)('in a hostile place', () => {
  test('when the disk fills, the loop stops without another turn, and goes on once there is room', async () => {
    const box = loopBox({
      plan: planOf(['a', 'b']),
      files: { '.gitignore': 'ballast\n' },
      worker: ({ name, nth, create, shell }) => {
        const answer = create();
        if (name === 'a' && nth === 1) shell('cat /dev/zero > ~/../project/ballast 2>/dev/null || true');
        return answer;
      },
    });
    onSmallDisk(box);
    expect(await box.loop()).toMatchObject({
      code: 3,
      stderr: expect.stringMatching(/disk may be full|No space left/),
    });
    expect(box.worker.turns()).toHaveLength(1);
    box.remove('ballast');
    const { code, stderr } = await box.loop();
    expect(code, stderr).toBe(0);
    expect(box.subjects()).toEqual(['Create a', 'Create b', 'Approve phase 1']);
  });

  test('on a full disk every command works or says so, and no file is cut short', async () => {
    const box = project();
    onSmallDisk(box);
    await box.shell('polaris-plan note Kept; cat /dev/zero > .git/ballast');
    const results = [...(await outcomes(box)), await box.shell('polaris-plan add More')];
    expect(results.filter((result) => !isGraceful(result))).toEqual([]);
    expect(box.read('Polaris.md')).toBe(planOf(['a']));
    box.remove('.git/ballast');
    expect((await box.shell('polaris-plan notes')).stdout).toContain('Kept');
  });

  test.each([true, false])(
    'in a read-only project, all that only looks still works (used before: %s)',
    async (used) => {
      const box = project();
      onSmallDisk(box);
      if (used) await outcomes(box);
      execFileSync('mount', ['-o', 'remount,ro', box.dir]);
      expect((await outcomes(box)).filter(({ code }) => code !== 0)).toEqual([]);
      expect(
        [await box.loop(), await box.shell('polaris-plan add More')].filter(
          (result) => result.code !== 3 || !isGraceful(result),
        ),
      ).toEqual([]);
    },
  );

  test('a user who is not root can do it all, under a cap on memory', async () => {
    const box = project(['setpriv', 'prlimit']);
    execFileSync('chown', ['-R', '65534', box.base]);
    const asNobody = 'prlimit --data=1073741824 setpriv --reuid=65534 --regid=65534 --clear-groups ';
    const results = [...(await outcomes(box, asNobody)), await box.shell(`${asNobody} polaris-loop --jobs 2`)];
    expect(results.filter(({ code }) => code !== 0)).toEqual([]);
  });
});
