import { expect, test } from 'vitest';
import { ends, loopBox, planOf } from '../../support/loop.ts';
import { library, NODE_PROJECT, suite } from '../../support/node-project.ts';

function hooked(name, script, more) {
  const box = loopBox({ plan: planOf(['a']), ...more });
  box.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  return box;
}

test("a hook runs in a workspace, on the loop's branch, and what it does not stage is dropped", async () => {
  const box = hooked('pre-commit', 'git branch --show-current >> "$HOME/seen"; echo formatted > src/a.txt');
  await ends(box.loop());
  expect(box.read('src/a.txt')).toBe('fine\n');
  expect(box.read(`${box.home}/seen`)).toBe('main\nmain\n');
});

test.each([
  ['.git/hooks', '../..'],
  ['.githooks', '..'],
  ['.husky/_', '../..'],
])('a hook in %s that finds the project by its own path finds the workspace', async (folder, top) => {
  const box = loopBox({ plan: planOf(['a']), files: { '.gitignore': '_\n' } });
  box.write({
    [`${folder}/pre-commit`]: `#!/bin/sh\ncd "$(dirname "$0")/${top}"; echo tidy > src/start.txt; git add src\n`,
  });
  box.git('add', '--all');
  box.git('commit', '--no-verify', '--allow-empty', '--message', 'Start');
  if (folder !== '.git/hooks') box.git('config', 'core.hooksPath', folder);
  box.write({ 'src/start.txt': 'mine\n' });
  await ends(box.loop(), 4);
  expect(box.read('src/start.txt')).toBe('mine\n');
});

test('what a hook edits and stages is gated before it is committed', async () => {
  const box = hooked('pre-commit', 'echo BROKEN > src/a.txt; git add src/a.txt');
  expect((await ends(box.loop('--max-iterations', '1'), 4)).stderr).toContain("after a git hook's edits, test failed");
  expect(box.subjects()).toEqual([]);
});

test('what a pre-commit hook mends, as it exits with 1, is gated and committed with no second turn', async () => {
  const box = hooked('pre-commit', 'grep -q untidy src/a.txt || exit 0\necho mended > src/a.txt\nexit 1', {
    worker: ({ create }) => create('untidy'),
    files: { verify: 'cat src/* >> "$HOME/seen"' },
  });
  await ends(box.loop());
  expect(box.worker.turns()).toHaveLength(1);
  expect(box.read('src/a.txt')).toBe('mended\n');
  expect(box.read(`${box.home}/seen`)).toContain('mended');
});

test('a hook that limits the length of lines never refuses our trailers, and its own join them', async () => {
  const name = 'triples a number '.repeat(9).trim();
  const box = hooked('commit-msg', `! grep -q '.\\{101\\}' "$1" && printf '\\nChange-Id: I1\\n' >> "$1"`, {
    files: NODE_PROJECT,
    worker: ({ write, options, DONE }) => (Object.entries(options).forEach((file) => write(...file)), DONE),
    options: {
      'lib.js': library({ double: 'return x * 2;', triple: 'return x * 3;' }),
      'test/b.test.js': suite({ [name]: 'equal(lib.triple(2), 6)' }),
    },
  });
  await ends(box.loop());
  expect(box.git('log', '-1', '--format=%B', 'HEAD~')).not.toMatch(/.{101}/);
  expect(box.git('log', '-1', '--format=%(trailers:unfold)', 'HEAD~')).toMatch(
    new RegExp(`^Change-Id: I1\n[^]*${name}`),
  );
});

test('a kill in the post-commit hook costs no second turn', async () => {
  const box = hooked('post-commit', 'rm "$0"\nkill -9 "$(cat "$HOME/pid")"');
  await ends(box.shell('echo $$ > "$HOME/pid"; exec polaris-loop'), 'SIGKILL');
  await ends(box.loop());
  expect(box.worker.turns()).toHaveLength(1);
});

test('hooks may be turned off with /dev/null', async () => {
  const box = hooked('pre-commit', 'exit 1');
  box.git('config', 'core.hooksPath', '/dev/null');
  await ends(box.loop());
  expect(box.subjects()[0]).toBe('Create a');
});

test('commits are signed if the user has asked for that', async () => {
  const box = loopBox({ plan: planOf(['a']) });
  const signer = `#!/bin/sh\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2\necho "-----BEGIN PGP SIGNATURE-----"\n`;
  box.write({ [`${box.path}/gpg`]: signer });
  box.git('config', 'commit.gpgSign', 'true');
  await ends(box.loop());
  expect(box.git('cat-file', 'commit', 'HEAD~')).toContain('gpgsig');
});
