// The user goes on working in the checkout. It is only fast-forwarded, and nothing of theirs is moved or committed.
import { describe, expect, test } from 'vitest';
import { boxWith, duringTurn, ends, everCommitted, loopBox, planOf, waits } from '../../support/loop.ts';

/** A check that has the user do `act` in their checkout, in its `nth` run. */
const during = (nth, act) => ({
  verify: `printf . >> "$HOME/runs"
if [ "$(wc -c < "$HOME/runs")" -eq ${nth} ]; then (cd "$HOME/../project" && ${act}) >/dev/null; fi
! grep -r BROKEN src
`,
});
const status = (box) => box.git('status', '--porcelain');

test('from a dirty checkout the loop starts from HEAD, says so, and leaves the edits alone', async () => {
  const box = loopBox({ plan: planOf(['a'], ['b']) });
  await box.shell('echo BROKEN > src/start.txt; echo mine > staged; git add staged; echo mine > new');
  const { stderr } = await ends(box.loop());
  expect(stderr).toContain('the loop starts from HEAD, without your uncommitted');
  expect(box.subjects()).toEqual(['Create a', 'Create b', 'Approve phase 2']);
  expect(status(box)).toBe(' M src/start.txt\nA  staged\n?? new');
  expect(box.read('src/b.txt')).toBe('fine\n');
});

test('a file that the user saves during a turn, and one during the checks, are left alone', async () => {
  const box = loopBox({ plan: planOf(['a']), worker: waits, files: during(2, 'echo mine >> src/start.txt') });
  await ends(duringTurn(box, 'echo mine > notes.txt'));
  expect(status(box)).toBe(' M src/start.txt\n?? notes.txt');
  expect(box.git('show', '--name-only', '--format=', 'HEAD~')).toBe('Polaris.md\nsrc/a.txt');
});

test('the loop finishes although the user prunes their repository during every check', async () => {
  const box = loopBox({ plan: planOf(['a', 'b']), files: { verify: 'git -C "$HOME/../project" gc -q --prune=now\n' } });
  await ends(box.loop());
  expect(box.git('fsck', '--no-dangling')).toBe('');
  expect(box.read('src/b.txt')).toBe('fine\n');
});

describe('an edit that is in the way', () => {
  test.each([
    ['new', 'echo mine > src/a.txt', 'rm src/a.txt'],
    ['staged', 'echo mine > src/a.txt; git add src/a.txt', 'git rm -qf src/a.txt'],
    ['ignored', 'echo mine > src/a.txt; echo "*" > src/.gitignore', 'rm src/a.txt src/.gitignore'],
  ])('and %s has the commit wait on a branch, at the cost of no second turn or review', async (_, act, undo) => {
    const box = loopBox({ plan: planOf(['a', 'b']), worker: waits, reviewsTasks: true });
    const { blocked, unfinished } = JSON.parse((await ends(duringTurn(box, act, '--json'), 4)).stdout);
    expect(blocked).toMatchObject([{ cause: 'in_the_way', reason: expect.stringContaining(unfinished[0].branch) }]);
    expect(box.read('src/a.txt')).toBe('mine\n');
    expect(box.subjects()).toEqual(['Create b']);
    expect(box.git('log', '-1', '--format=%B', unfinished[0].branch)).toMatch(/^Create a[^]*Polaris-Task: 1-1/);

    await box.shell(undo);
    await ends(box.loop());
    expect(box.subjects()).toEqual(['Create b', 'Create a', 'Approve phase 1']);
    expect(box.worker.turns()).toHaveLength(2);
    expect(box.reviewer.turns()).toHaveLength(3);
    expect(box.git('branch', '--format=%(refname:short)')).toBe('main');
  });

  test('is no longer waited for once the user has moved it, in the same run', async () => {
    const box = boxWith('test ! -e "$HOME/second" || rm -f "$HOME/../project/src/a.txt"; touch "$HOME/second"', {
      plan: planOf(['a', 'b']),
    });
    box.write({ 'src/a.txt': 'mine\n' });
    await ends(box.loop());
    expect(box.subjects()).toEqual(['Create b', 'Create a', 'Approve phase 1']);
  });

  test.each(['assume-unchanged', 'skip-worktree'])('is seen although --%s hides it', async (mark) => {
    const box = boxWith('echo worker > local.cfg', { files: { 'local.cfg': 'shared\n' } });
    await box.shell(`git update-index --${mark} local.cfg; echo mine > local.cfg`);
    await ends(box.loop(), 4);
    expect(box.read('local.cfg')).toBe('mine\n');
  });
});

test("the user's commit during a turn stays, and the work is gated on it", async () => {
  const box = loopBox({ plan: planOf(['a']), worker: waits });
  await ends(duringTurn(box, 'echo mine > mine.txt; git add mine.txt; git commit -qm Mine'));
  expect(box.subjects()).toEqual(['Mine', 'Create a', 'Approve phase 1']);
  expect(box.reviewer.turns()[0].prompt).not.toContain('mine.txt');
});

test('a commit during the checks that breaks them with the task is not built on unseen', async () => {
  const verify = `${during(2, 'touch mine; git add mine; git commit -qm Mine').verify.replace(/^!.*/m, '')}test -z "$seen"`;
  const box = loopBox({
    plan: planOf(['a']),
    files: { verify: `test -f mine && test -f src/a.txt && seen=1\n${verify}` },
  });
  await ends(box.loop('--max-iterations', '1'), 4);
  expect(box.subjects()).toEqual(['Mine']);
});

test.each([
  ['edits a file', 'echo mine >> README.md', ' M README.md'],
  ['commits', 'echo mine >> README.md; git commit -qm Mine README.md', ''],
])('what the user does is kept when, as a merge is gated, one %s', async (_, act, expected) => {
  const box = loopBox({ plan: planOf(['a', 'b']), files: { 'README.md': 'old\n', ...during(4, act) } });
  await ends(box.loop('--jobs', '2'));
  expect(box.read('README.md')).toBe('old\nmine\n');
  expect(status(box)).toBe(expected);
});

test('a switch harms neither branch, and the loop goes on afterwards', async () => {
  const box = loopBox({ plan: planOf(['a']), worker: waits });
  await box.shell(
    'git switch -qc feature; echo theirs > feature.txt; git add -A; git commit -qm Feature; git switch -q main',
  );
  const before = box.git('rev-parse', 'main', 'feature');
  const { stderr } = await ends(duringTurn(box, 'git switch -q feature'), 4);
  expect(stderr).toContain('the checkout was switched from main to feature');
  expect(box.git('rev-parse', 'main', 'feature')).toBe(before);
  expect(status(box)).toBe('');
  expect((await ends(box.loop(), 2)).stderr).toContain('git switch main');

  box.git('switch', '--quiet', 'main');
  await ends(box.loop());
  expect(box.git('ls-files', '*.txt')).toBe('src/a.txt\nsrc/start.txt');
  expect(box.worker.turns()).toHaveLength(1);
});

test('a switch just as a stopped loop starts again moves no work to the other branch', async () => {
  const box = loopBox({ plan: planOf(['a', 'b']) });
  await box.loop('--max-iterations', '1');
  box.git('branch', 'feature');
  // The user switches once the loop has opened its objects, and has then seen that it is on its branch.
  box.write({
    '../switch.cjs': `const fs = require('node:fs');
      const read = fs.readFileSync;
      fs.readFileSync = (path, ...more) => {
        const text = read(path, ...more);
        if (String(path).endsWith('/refs/heads/main') && fs.existsSync('.git/polaris/objects'))
          require('node:child_process').execSync('git switch -q feature');
        return text;
      };`,
  });
  const again = box.shell("NODE_OPTIONS='--require ../switch.cjs' polaris-loop --max-iterations 9");
  expect((await ends(again, 2)).stderr).toContain('switched from main to feature');
  expect(box.subjects()).toEqual(['Create a']);
});

test.each(['dist/\n', '!.env\n'])('what was ignored is not committed after .gitignore becomes %j', async (rules) => {
  const box = boxWith(`printf '${rules}' > .gitignore; git add -A`, {
    plan: planOf(['a'], ['b']),
    files: { '.gitignore': '.env\n', '.worktreeinclude': '.env\n', '.env': 'MINE' },
  });
  const { stderr } = await ends(box.loop());
  expect(box.git('show', 'HEAD:.gitignore')).toBe(rules.trim());
  expect(everCommitted(box)).not.toContain('.env');
  expect(stderr).toContain('.env would no longer be ignored');
});

test('a held index.lock is waited for', async () => {
  const box = loopBox({ plan: planOf(['a']), worker: waits });
  await ends(duringTurn(box, 'touch .git/index.lock; (sleep 2; rm .git/index.lock) >/dev/null 2>&1 &'));
  expect(status(box)).toBe('');
});

test('a new file outside a sparse cone is committed, and those that are not checked out stay', async () => {
  const box = boxWith('mkdir -p notes; echo new > notes/new.md', { files: { 'docs/old.md': 'old' } });
  box.git('sparse-checkout', 'set', 'src', '.polaris');
  await ends(box.loop());
  expect(box.git('ls-files', 'docs', 'notes')).toBe('docs/old.md\nnotes/new.md');
});

test("a stuck task's edits, feedback and strikes stay its own when it is deleted", async () => {
  const box = loopBox({
    plan: planOf(['a'], ['b']),
    worker: ({ name, create }) => create(name === 'a' ? 'BROKEN' : 'fine'),
  });
  await ends(box.loop('--max-iterations', '2'), 4);
  box.write({ 'Polaris.md': planOf(['b']) });
  const { stderr } = await ends(box.loop('--max-iterations', '3'));
  expect(box.exists('src/a.txt')).toBe(false);
  expect(box.worker.turns()[2].prompt).not.toContain('BROKEN');
  expect(box.git('show', `${/kept on the branch (\S+)/.exec(stderr)[1]}:src/a.txt`)).toBe('BROKEN');
});

test('a loop does not start in the middle of a merge', async () => {
  const box = loopBox({ plan: planOf(['a']) });
  await box.shell(
    'git switch -qc other; git commit -qm Other --allow-empty; git switch -q main; git merge --no-ff --no-commit other',
  );
  expect((await ends(box.loop(), 2)).stderr).toContain('a git merge is under way');
});

describe('--worktree', () => {
  test('leaves a checkout that is dirty and in use as it is, and does not do its work twice', async () => {
    const box = loopBox({ plan: planOf(['a'], ['b']), worker: waits });
    box.write({ 'src/start.txt': 'BROKEN, as I am editing it' });
    const { stdout } = await ends(
      duringTurn(box, 'git switch -qc mine; git commit -qm Mine --allow-empty', '--worktree'),
    );
    expect(status(box)).toBe(' M src/start.txt');
    expect(box.subjects()).toEqual(['Mine']);
    const [, branch] = /git log --stat \w+\.\.(\S+)/.exec(stdout);
    expect(box.git('log', '--format=%s', `main..${branch}`)).toBe('Approve phase 2\nCreate b\nCreate a');
    expect((await box.run(['polaris-status'])).stdout).toContain('2 of 2 tasks done');
    await ends(box.loop('--worktree'));
    expect(box.worker.turns()).toHaveLength(2);
  });

  test('has the files follow if the user checks its branch out during the run', async () => {
    const box = loopBox({ plan: planOf(['a']), worker: waits });
    await ends(duringTurn(box, 'git switch -q night', '--worktree', '--branch', 'night'));
    expect(box.read('src/a.txt')).toBe('fine\n');
    expect(status(box)).toBe('');
  });

  test("goes on after an answer, with a task that was added to the user's plan", async () => {
    const worker = ({ create, name, prompt }) =>
      name === 'a' && !prompt.includes('answer: blue') ? 'BLOCKED: Which colour?' : create();
    const box = loopBox({ plan: planOf(['a', 'b']), worker });
    await ends(box.loop('--worktree', '--branch', 'night', '--jobs', '2'), 4);
    await ends(box.run(['polaris-plan', 'answer', '1-1', 'blue']));
    await ends(box.run(['polaris-plan', 'undo', '1-2']));
    expect(status(box)).toBe('');
    box.write({ 'Polaris.md': planOf(['a', 'b', 'c']) });
    await ends(box.loop());
    expect(box.git('ls-tree', '--name-only', 'night:src')).toBe('a.txt\nc.txt\nstart.txt');
  });

  test("gives a parked task's work a branch beside one that is called polaris", async () => {
    const box = loopBox({ plan: planOf(['a']), worker: ({ create }) => (create(), 'BLOCKED: Which?') });
    box.git('branch', 'polaris');
    const { stdout } = await ends(box.loop('--worktree', '--json'), 4);
    expect(box.git('show', `${JSON.parse(stdout).unfinished[0].branch}:src/a.txt`)).toBe('fine');
  });
});
