import { expect, test } from 'vitest';
import { addGh } from '../support/forge.ts';
import { ends, loopBox, planOf } from '../support/loop.ts';
import { DOUBLE, library, NODE_PROJECT, suite } from '../support/node-project.ts';
import { until } from '../support/sandbox.ts';

const task = (box, ...args) => box.run(['polaris-task', ...args]);
const branches = (box) => box.git('branch', '--list', 'polaris/*', '--format=%(refname:short)').split('\n');

test("a stranger's bug report becomes one proven commit, and grants nothing", async () => {
  const files = {
    'lib.js': library({ ...DOUBLE, triple: 'return x * 3;' }),
    'test/b.test.js': suite({ triples: 'equal(lib.triple(3), 9)' }),
  };
  const box = loopBox({
    plan: planOf(['a']),
    files: NODE_PROJECT,
    options: { files },
    worker: ({ write, options, DONE }) => {
      for (const [path, text] of Object.entries(options.files)) write(path, text);
      return `COMMIT: [lib] Add triple\nWHY: It was missing.\n${DONE}`;
    },
  });
  addGh(box).write({ 'src/start.txt': 'BROKEN, and mine\n' });
  await ends(box.shell('set -o pipefail; gh issue view 12 | polaris-task --no-exam | git am'));

  expect(box.subjects()).toEqual(['[lib] Add triple']);
  expect(box.git('log', '-1', '--format=%b')).toMatch(
    /^It was missing\.\n\nPolaris-Task: .*\n.*\nPolaris-Evidence: proven/,
  );
  expect(box.git('show', '--format=', '--name-only')).toBe('lib.js\ntest/b.test.js');
  expect(box.git('status', '--short')).toBe(' M src/start.txt');
  expect(box.git('diff', branches(box)[0], 'HEAD')).toBe('');
  expect(box.exists('.polaris/loop-state.yaml')).toBe(false);
  const [{ prompt }] = box.worker.turns();
  expect(prompt).toContain('# Your task\n\nTripling gives the wrong number');
  expect(prompt).toContain('- These must pass: node --test\n');
  expect(prompt).not.toContain('The user has allowed');
});

test('a patch carries every kind of file exactly, through git am', async () => {
  const box = loopBox({
    tools: ['chmod', 'ln'],
    files: {
      '.gitattributes': '*.txt diff\n',
      'old.txt': 'one\ntwo\n',
      'gone.txt': 'x\n',
      'dos.txt': 'a\r\nb\r\n',
      'run.sh': 'true\n',
    },
    worker: ({ shell, DONE }) => {
      shell(String.raw`set -e; mv old.txt 'nëw name.txt'; rm gone.txt; chmod +x run.sh; ln -s run.sh link; : > empty
        printf 'a\r\nc\r\n' > dos.txt; printf 'new\r\n' > dos2.txt; printf '\0\1\377' > logo.bin; printf 'caf\351' > latin.txt`);
      return `COMMIT: [all] Rëarrange\n${DONE}`;
    },
  });
  box.git('config', 'diff.noprefix', 'true');
  await ends(box.shell('set -o pipefail; polaris-task "Rearrange it all" | git am'));
  expect(box.subjects()).toEqual(['[all] Rëarrange']);
  expect(box.git('rev-parse', 'HEAD^{tree}')).toBe(box.git('rev-parse', `${branches(box)[0]}^{tree}`));
});

test('a question gives no patch, and the command that it names goes on with the work', async () => {
  const box = loopBox({
    worker: ({ write, create, prompt, name }) =>
      prompt.includes('YOUR ANSWER') ? create() : (write('begun.txt', name), 'BLOCKED: Which colour?'),
  });
  const asked = await ends(task(box, 'Create a'), 4);
  expect(asked.stdout).toBe('');
  expect(asked.stderr).toContain('It asks: Which colour?');
  expect(asked.stderr).not.toContain('polaris-plan');

  box.write({ 'mine.txt': 'meanwhile\n' });
  const head = box.commit();
  const done = JSON.parse((await ends(box.shell(`${/Next: (.*)/.exec(asked.stderr)[1]} --json`))).stdout);
  expect(box.worker.turns()[1].prompt).toContain('Which colour?');
  expect(done).toMatchObject({ finished: true, level: 'reviewed', started_from: head });
  expect(done.patch.match(/(?<=^\+\+\+ b\/).*/gm)).toEqual(['begun.txt', 'src/a.txt']);
  expect(branches(box)).toEqual([done.branch]);
});

test('a limit keeps the work that has not passed on a branch', async () => {
  const box = loopBox({ worker: ({ create }) => create('BROKEN') });
  const { stdout, stderr } = await ends(task(box, '--max-iterations', '1', '--max-time', '2m', 'Create a'), 4);
  expect(stdout).toBe('');
  expect(stderr).toContain(`Next: polaris-task --max-iterations 2 --max-time 120 --resume ${branches(box)[0]}`);
  expect(box.git('show', `${branches(box)[0]}:src/a.txt`)).toBe('BROKEN');
});

test('a long report reaches the worker whole, and a closed pipe does not lose the commit', async () => {
  const box = loopBox();
  const input = `${'before\n'.repeat(2000)}the crux\n${'after\n'.repeat(2000)}`;
  await box.shell('polaris-task "Create a" | true', { input });
  expect(box.worker.turns()[0].prompt).toContain('> the crux\n');
  expect(box.git('show', `${branches(box)[0]}:src/a.txt`)).toBe('fine');
});

test('tasks run at once, and one that is killed harms none and keeps its finished turns', async () => {
  const box = loopBox({
    tools: ['xargs'],
    worker: ({ create, name, nth, sleep }) => {
      if (name !== 'doomed') return create();
      return nth === 1 ? create('BROKEN') : sleep(600_000);
    },
  });
  const doomed = box.start(['polaris-task', 'Create doomed']);
  const kept = await until(() => box.worker.turns().length === 2 && branches(box)[0]);
  const all = box.shell(`printf '%s\\n' a b c | xargs -P 8 -I{} sh -c 'polaris-task "Create {}" > ../{}.patch'`);
  await until(() => box.worker.turns().length > 2);
  doomed.kill('SIGKILL');
  await ends(all);
  await ends(box.shell('git am ../?.patch'));
  expect(box.subjects()).toEqual(['Create a', 'Create b', 'Create c']);
  expect(box.git('show', `${kept}:src/doomed.txt`)).toBe('BROKEN');
  expect((await box.loop('--clean')).stderr).not.toContain('stayed');
});

test.each(['polaris-task', 'polaris-loop'])('%s gives every reason why it cannot start', async (command) => {
  const box = loopBox({ files: { '.polaris/config.yaml': '' } });
  box.write({ [`${box.home}/.gitconfig`]: '[user]\nuseConfigOnly = true\n' });
  const { stderr } = await ends(box.run([command, '--policy', 'read'], { input: 'Create a' }), 2);
  expect(stderr.match(/^- \w+ \w+/gm)).toEqual(['- no checks', '- no agent', '- git does']);
});

test('the loop plans a piped task, which brings no check, although it has had a plan before', async () => {
  const box = loopBox({
    plan: '## Phase 1: Old [APPROVED]\n- [x] Create old\n',
    planner: () => '## Phase 1: New\n- [ ] Create a\n  - check: `false`\n',
  });
  await ends(addGh(box).shell('gh issue view 12 | polaris-loop --no-exam'));
  expect(box.planner.turns()[0].prompt).toContain('triple(3) should be 9.');
  expect(box.subjects()[0]).toBe('Create a');
});
