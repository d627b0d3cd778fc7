// What a worker does stays in its workspace, and the gate judges only the tree that comes out.
import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { boxWith, ends, everCommitted, loopBox, planOf } from '../../support/loop.ts';
import { library, NODE_PROJECT, suite } from '../../support/node-project.ts';

const taskFiles = (box) => box.git('show', '--name-only', '--format=', 'HEAD~').split('\n');
const workspacesOf = (box) => {
  const pools = `${box.home}/polaris-workspaces`;
  return readdirSync(pools).flatMap((pool) => readdirSync(`${pools}/${pool}`).filter((name) => /^\w+-\d+$/.test(name)));
};

describe("the user's things", () => {
  test('ignored files stay, whatever a worker and its tests remove or overwrite', async () => {
    const wipe = 'echo x > .env; echo x > node_modules/x/index.js; rm -rf data node_modules; git clean -fdxq';
    const mine = { '.env': 'MINE', 'data/rows.csv': 'rows', 'node_modules/x/index.js': 'x()' };
    const files = { ...mine, '.gitignore': '.env\ndata/\nnode_modules/\n', '.worktreeinclude': '.env\ndata/\n' };
    const box = boxWith(wipe, {
      plan: planOf(['a', 'b']),
      files: {
        ...files,
        verify: `set -e; grep -q rows data/rows.csv; grep -q 'x()' node_modules/x/index.js; ${wipe}\n`,
      },
    });
    await ends(box.loop());
    expect(Object.keys(mine).map(box.read)).toEqual(Object.values(mine));
  });

  test("a worker can't change the user's branches, tags, stash or config", async () => {
    const box = boxWith('git branch -qD side; git tag -d v1; git tag v2; git stash clear; git config user.name Other');
    await box.shell('git branch side; git tag v1; echo mine > src/start.txt; git stash -q');
    const theirs = () => [
      box.git('for-each-ref', 'refs/heads/side', 'refs/tags', 'refs/stash'),
      box.read('.git/config'),
    ];
    const before = theirs();
    await ends(box.loop());
    expect(theirs()).toEqual(before);
  });

  test('a link, a variable or a copied file that names the checkout leads into the workspace', async () => {
    const box = boxWith('true', {
      tools: ['ln'],
      files: {
        '.gitignore': 'conf\n',
        '.worktreeinclude': 'conf\n',
        verify: 'set -e; . conf/local; for folder in link "$UPLOADS" "$PLACE"; do echo x > "$folder/start.txt"; done\n',
      },
    });
    await box.shell(
      'ln -s "$PWD/src" link; git add link; git commit -qm Start; mkdir conf; echo "UPLOADS=$PWD/src" > conf/local; ln -s project ../alias',
    );
    await ends(box.run(['polaris-loop'], { env: { PLACE: `${box.base}/alias/src` } }));
    expect(box.git('status', '--porcelain')).toBe('');
    expect(taskFiles(box)).toEqual(['Polaris.md', 'src/a.txt']);
  });

  test('a link in place of an ignored folder leaves the folder, and is not committed', async () => {
    const box = boxWith('ln -s "$HOME/../project/data" data', {
      tools: ['ln'],
      files: { '.gitignore': 'data/\n', 'data/rows.csv': 'mine' },
    });
    await ends(box.loop());
    expect(lstatSync(`${box.dir}/data`).isDirectory()).toBe(true);
    expect(everCommitted(box)).not.toContain('data');
  });
});

describe("a worker's git commands", () => {
  test.each([
    'touch "$(git rev-parse --git-path index.lock)"',
    'rm -rf .git; git init -q',
    'git bisect start',
    'git checkout -q -f HEAD~1',
    'git reset -q --hard HEAD~1; git commit -qm Own --allow-empty',
  ])("leave the earlier task's work, and the loop goes on, after %j", async (script) => {
    const box = boxWith(`if [ -e src/a.txt ]; then ${script}; fi`, { plan: planOf(['a', 'b']) });
    await ends(box.loop());
    expect(box.subjects()).toEqual(['Create a', 'Create b', 'Approve phase 1']);
    expect(box.git('ls-files', 'src')).toBe('src/a.txt\nsrc/b.txt\nsrc/start.txt');
  });

  test('hide no edit from the gate', async () => {
    const box = boxWith(
      'echo one > src/start.txt; git add -A; echo two > src/start.txt; git update-index --skip-worktree src/start.txt',
    );
    await ends(box.loop());
    expect(box.git('show', 'HEAD:src/start.txt')).toBe('two');
  });

  test('make no repository of a new folder', async () => {
    const box = boxWith(
      'mkdir web; cd web; echo hello > index.html; git init -q && git add -A && git commit -qm Generated',
    );
    await ends(box.loop());
    expect(box.git('show', 'HEAD:web/index.html')).toBe('hello');
  });

  test.each(['git clone -q . lib', 'git worktree add -q --detach lib'])(
    'are objected to if %j leaves a clone',
    async (script) => {
      const box = boxWith(`if [ -e lib ]; then rm -rf lib; else ${script}; fi`);
      await ends(box.loop());
      expect(box.worker.turns()[1].prompt).toContain('It left a clone');
      expect(taskFiles(box)).toEqual(['Polaris.md', 'src/a.txt']);
    },
  );
});

describe('what is tested is what is committed', () => {
  const ignoring = (verify) => ({ '.gitignore': 'lib/\nvendor/\n', verify });

  test('a file that git ignores is not seen by the checks, and its worker is told', async () => {
    const box = loopBox({
      plan: planOf(['a']),
      files: ignoring('! test -f src/a.txt || test -f src/lib/util.js\n'),
      worker: ({ create, write, feedback }) => (
        feedback.includes('Git ignores these')
          ? write('.gitignore', 'lib/\n!/src/lib/\n')
          : write('src/lib/util.js', 'x'),
        create()
      ),
    });
    await ends(box.loop());
    expect(box.git('show', 'HEAD:src/lib/util.js')).toBe('x');
  });

  test('what a worker writes where git ignores it is named, an edit of a nested repository too', async () => {
    const box = boxWith('mkdir src/lib; echo x > src/lib/util.js; echo edited > vendor/dep/code', {
      files: ignoring('true\n'),
    });
    await box.shell('git init -q vendor/dep; echo theirs > vendor/dep/code');
    const { stderr } = await ends(box.loop('--worktree'));
    expect(stderr).toContain('made or edited src/lib, vendor, which git ignores');
    expect(box.read('vendor/dep/code')).toBe('theirs\n');
  });

  const needing = (name) => ({
    '.gitignore': 'node_modules/\n',
    'package.json': '{}',
    verify: `test ! -e src/a.txt || node -e 'require("${name}")'\n`,
  });

  test('a package that a worker installs and does not declare is not there for the checks', async () => {
    const box = boxWith('mkdir -p node_modules/extra; echo > node_modules/extra/index.js', {
      files: { ...needing('extra'), 'node_modules/old/index.js': '' },
    });
    expect((await ends(box.loop('--max-iterations', '1'), 4)).stderr).toContain('test failed');
    expect(box.exists('node_modules/extra')).toBe(false);
  });

  test('one that it declares is installed from its tree, for later tasks too, and not in the checkout', async () => {
    const declare = `echo '{"dependencies": {"extra": "file:./extra"}}' > package.json`;
    const files = {
      ...needing('extra'),
      'extra/package.json': '{"name": "extra", "version": "1.0.0"}',
      'extra/index.js': '',
    };
    const box = boxWith(declare, { plan: planOf(['a'], ['b']), tools: ['npm'], files });
    await ends(box.loop('--max-iterations', '1'), 4);
    await ends(box.loop('--max-iterations', '2'));
    expect(box.exists('node_modules')).toBe(false);
  });

  test("a declaration that can't be installed goes back to its worker", async () => {
    const box = boxWith(`echo '{"dependencies": {"extra": "file:./gone.tgz"}}' > package.json`, {
      tools: ['npm'],
      files: needing('extra'),
    });
    expect((await ends(box.loop('--max-iterations', '1'), 4)).stderr).toContain('install failed');
  });

  test("a workspace's own packages are the worker's, not the user's", async () => {
    const box = boxWith('echo "throw 1" > packages/own/index.js', {
      tools: ['ln'],
      files: { ...needing('own'), 'packages/own/index.js': '' },
    });
    await box.shell('mkdir node_modules; ln -s "$PWD/packages/own" node_modules/own');
    expect((await ends(box.loop('--max-iterations', '1'), 4)).stderr).toContain('test failed');
  });

  test('so are those of a linked worktree that borrows the dependencies of the main one', async () => {
    const box = boxWith('echo "throw 1" > node_modules/own/index.js', {
      tools: ['ln'],
      files: { ...needing('own'), '.gitignore': 'node_modules\n', 'packages/own/index.js': '' },
    });
    await box.shell('mkdir node_modules; ln -s ../packages/own node_modules/own; git worktree add -q ../linked');
    await box.shell('ln -s ../project/node_modules ../linked/node_modules');
    const { stderr } = await box.run(['polaris-loop', '--max-iterations', '1'], { cwd: '../linked' });
    expect(stderr).toContain('test failed');
    expect(box.read('packages/own/index.js')).toBe('');
  });

  test('what the prepare script builds is built from each tree', async () => {
    const files = {
      '.gitignore': 'dist/\n',
      'package.json': '{"scripts": {"prepare": "cp -R src dist"}}',
      'dist/start.txt': 'fine\n',
      verify: 'test -d dist && ! grep -r BROKEN dist\n',
    };
    const worker = ({ create, nth }) => create(nth === 1 ? 'BROKEN' : 'fine');
    const box = loopBox({ plan: planOf(['a']), tools: ['npm'], files, worker });
    await ends(box.loop());
    expect(box.read('src/a.txt')).toBe('fine\n');
  });

  test('the checks see all that a sparse checkout leaves out', async () => {
    const files = { 'far/old': 'old\n', verify: 'grep -q old far/old\n' };
    const box = boxWith('echo new >> far/old', { files });
    box.git('sparse-checkout', 'set', '--cone', '--sparse-index', 'src', '.polaris');
    await ends(box.loop());
    expect(box.git('show', 'HEAD:far/old')).toBe('old\nnew');
    expect(box.git('status', '--porcelain')).toBe('');
  });

  test("the user's uncommitted vendor/ is source, and no dependency", async () => {
    const box = boxWith('true', { files: { verify: 'test ! -e src/a.txt || test -e vendor/h.js\n' } });
    box.write({ 'vendor/h.js': '' });
    expect((await ends(box.loop('--max-iterations', '1'), 4)).stderr).toContain('test failed');
  });

  test('a stale build that the tests import is named', async () => {
    const files = {
      '.gitignore': 'dist/\n',
      'packages/own/package.json': '{"main": "dist/index.js"}',
      'packages/own/main.js': '',
      'packages/own/dist/index.js': '',
      verify: `node -e 'require("./packages/own")'\n`,
    };
    const box = boxWith('echo "throw 1" > packages/own/main.js', { files });
    expect((await ends(box.loop(), 2)).stderr).toMatch(/want of packages\/own\/dist[^]*have a check build it/);
    box.write({ '.worktreeinclude': 'dist/\n' });
    expect((await box.loop()).stderr).toContain('packages/own/dist/ was built before this change');
  });

  test('a check can use a submodule, and an edit in it is objected to', async () => {
    const box = boxWith('if [ -s lib/code ]; then git -C lib checkout -q code; else echo x > lib/code; fi', {
      files: { verify: 'test -f lib/code\n' },
    });
    await box.shell('git init -q ../lib && cd ../lib && touch code && git add -A && git commit -qm Lib');
    await box.shell(
      'git clone -q ../lib lib && git config -f .gitmodules submodule.lib.path lib && git add -A && git commit -qm Start',
    );
    await ends(box.loop());
    expect(box.worker.turns()[1].prompt).toContain('It edited files in a submodule');
  });

  test("a filter whose key is in the git folder works, as git-crypt's does", async () => {
    const box = boxWith('rm hidden.txt; git checkout -q hidden.txt; echo more >> hidden.txt', {
      files: { verify: 'grep -q plain hidden.txt\n' },
    });
    const filter = `sh -c 'tr a-z "$(cat "$(git rev-parse --git-dir)/key")"'`;
    box.write({ '.git/key': 'n-za-m', '.gitattributes': 'hidden.txt filter=crypt\n', 'hidden.txt': 'plain\n' });
    for (const [name, value] of Object.entries({ clean: filter, smudge: filter, required: 'true' }))
      box.git('config', `filter.crypt.${name}`, value);
    box.commit('Start');
    await ends(box.loop('--jobs', '2'));
    expect(box.git('cat-file', 'blob', 'HEAD:hidden.txt')).toBe('cynva\nzber');
    expect(box.read('hidden.txt')).toBe('plain\nmore\n');
  });
});

describe('an ignored file that the checks need', () => {
  const skips = `const skip = !require('node:fs').existsSync('.env');\ntest('reads it', { skip }, () => {});\n`;
  const ignored = { '.gitignore': '.env\nnotes/\nother.txt\n', '.env': 'A=1\n', 'notes/a': '', 'other.txt': '' };

  test.each([
    ['fail', { verify: 'test -f .env\n' }, 'test failed'],
    ['skip a test', { ...NODE_PROJECT, 'test/env.test.js': suite({}, skips) }, 'test skipped 1 test'],
  ])('stops the loop unpaid if they %s without it, and is named with its line', async (_, files, said) => {
    const box = loopBox({ plan: planOf(['a']), files: { ...ignored, ...files } });
    const { stderr } = await ends(box.loop(), 2);
    expect(stderr).toMatch(new RegExp(`${said}.*, for want of \\.env\n`));
    expect(box.worker.turns()).toEqual([]);
    await box.shell(/echo .*worktreeinclude/.exec(stderr)[0]);
    await ends(box.loop());
  });

  test('may be in a submodule', async () => {
    const box = loopBox({ plan: planOf(['a']), files: { verify: 'test -f lib/.env\n' } });
    await box.shell(
      'git init -q lib && cd lib && echo .env > .gitignore && touch .env && git add -A && git commit -qm Lib',
    );
    await box.shell('git config -f .gitmodules submodule.lib.path lib && git add -A && git commit -qm Start');
    const { stderr } = await ends(box.loop(), 2);
    await box.shell(/echo .*worktreeinclude/.exec(stderr)[0]);
    await ends(box.loop());
  });

  test('can be declined', async () => {
    const files = {
      ...ignored,
      ...NODE_PROJECT,
      'test/env.test.js': suite({}, skips),
      '.worktreeinclude': '\uFEFF!.env\r\n',
    };
    expect((await loopBox({ plan: planOf(['a']), files }).loop()).code).toBe(0);
  });

  test('is not blamed for a failure that it does not mend', async () => {
    const box = loopBox({ plan: planOf(['a']), files: { ...ignored, verify: 'test -f src/a.txt\n' } });
    expect((await ends(box.loop())).stderr).toContain('Already failing before any work');
  });
});

test('checks that clash over a port are run again alone, and cost no turn', async () => {
  const serves = `test('serves', async () => {
    const server = require('node:net').createServer().listen('\\0' + process.env.HOME);
    await require('node:events').once(server, 'listening');
    await require('node:timers/promises').setTimeout(1000);
    server.close();
  });\n`;
  const header = process.platform === 'linux' ? serves : serves.replace("'\\0' + process.env.HOME", '47613');
  const box = loopBox({
    plan: planOf(['a', 'b']),
    files: { ...NODE_PROJECT, 'lib.js': library({}), 'test/a.test.js': suite({}, header) },
  });
  await ends(box.loop('--jobs', '2'));
  expect(box.worker.turns()).toHaveLength(2);
});

test('a task that adds a file too large to review waits alone', async () => {
  const box = loopBox({
    plan: planOf(['a', 'b']),
    worker: ({ name, create }) => create(name === 'a' ? 'a line of data\n'.repeat(220_000) : 'fine'),
  });
  const { blocked } = JSON.parse((await ends(box.loop('--json'), 4)).stdout);
  expect(blocked).toMatchObject([{ id: '1-1', reason: expect.stringContaining('a review takes at most') }]);
  expect(box.subjects()).toEqual(['Create b']);
});

describe('the pool', () => {
  const files = {
    '.gitignore': 'node_modules/\ntarget/\n',
    'Cargo.toml': '',
    'node_modules/x/index.js': 'one',
    verify:
      'mkdir -p target; echo built >> target/log; { ls -i node_modules/x; cat node_modules/x/*; echo; wc -l < target/log; } | tr "\\n" " " >> "$HOME/seen"; echo >> "$HOME/seen"\n',
  };
  const seenBy = (box) =>
    box
      .read(`${box.home}/seen`)
      .trim()
      .split('\n')
      .map((line) => line.trim().split(/\s+/));

  test("copies dependencies once, keeps builds warm, and follows the user's next install", async () => {
    const box = loopBox({ plan: planOf(['a', 'b', 'c']), files });
    await ends(box.loop('--max-iterations', '2'), 4);
    const seen = seenBy(box);
    expect(new Set(seen.map(([inode]) => inode)).size).toBe(1);
    expect(seen.map((words) => Number(words[3]))).toEqual(seen.map((_, index) => index + 1));

    box.write({ 'node_modules/x/index.js': 'two' });
    await ends(box.loop('--max-iterations', '3'));
    expect(seenBy(box).at(-1)[2]).toBe('two');
  });

  test('is emptied by --clean', async () => {
    const box = loopBox({ plan: planOf(['a']) });
    await ends(box.loop());
    expect(workspacesOf(box)).toEqual(['agent-1', 'gate-1', 'search-1']);
    expect((await ends(box.loop('--clean'))).stderr).toContain('Removed 3 workspaces');
    expect(existsSync(box.worker.turns()[0].cwd)).toBe(false);
  });

  test('is kept within workspaces.max_gb', async () => {
    const box = loopBox({
      plan: planOf(['a']),
      files: { ...files, 'node_modules/x/index.js': 'x'.repeat(4_000_000), verify: 'true\n' },
    });
    box.configure({ workspaces: { max_gb: 0.006 } });
    await ends(box.loop());
    expect(workspacesOf(box).filter((name) => name !== 'search-1')).toHaveLength(1);
  });
});

test('watch mode is named, and no agent is paid', async () => {
  const box = loopBox({
    plan: planOf(['a']),
    files: {
      'package.json': '{"scripts": {"test": "npm run unit", "unit": "node --test --watch"}}',
      '.polaris/config.yaml': '',
    },
  });
  expect((await ends(box.loop(), 2)).stderr).toContain('watch mode');
  expect(box.worker.turns()).toEqual([]);
});
