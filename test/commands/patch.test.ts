import { expect, test } from 'vitest';
import { addAgent } from '../support/agents.ts';
import { ends } from '../support/loop.ts';
import { DOUBLE, library, NODE_PROJECT, suite } from '../support/node-project.ts';
import { sandbox } from '../support/sandbox.ts';

const adding = (path) =>
  `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n`;

test('two agents at once give a patch each, of the files as they are now, and the gate judges one', async () => {
  const box = sandbox({ files: NODE_PROJECT });
  box.write({ 'lib.js': library({ ...DOUBLE, mine: 'return x;' }) });
  const options = { code: library({ triple: 'return x * 3;' }), test: suite({ triples: 'equal(lib.triple(3), 9)' }) };
  const play = ({ prompt, read, write, options }) => {
    if (prompt.includes('notes')) return (write('notes.txt', 'dos\r\n'), 'Noted.');
    write('lib.js', read('lib.js') + options.code);
    return (write('test/b.test.js', options.test), 'Built.');
  };
  addAgent(box, 'kimi', play, { policy: 'auto', options });

  const asked = await ends(
    box.shell(`polaris-ask kimi --patch "Build the UI" > ui.patch &
      polaris-ask kimi --patch "Write notes" > notes.patch && wait $!`),
  );
  expect(asked.stderr).toContain('Built.');
  expect(box.read('ui.patch').match(/(?<=^\+\+\+ b\/).*/gm)).toEqual(['lib.js', 'test/b.test.js']);
  expect(box.exists('notes.txt')).toBe(false);

  const judged = await ends(
    box.shell('polaris-qa --only checks,guard --prove --patch ui.patch && git apply ui.patch notes.patch'),
  );
  expect(judged.stdout).toMatch(/prove +proven/);
  expect(box.read('lib.js')).toBe(library({ ...DOUBLE, mine: 'return x;', triple: 'return x * 3;' }));
  expect(box.read('notes.txt')).toBe('dos\r\n');
});

test('edits that git apply would skip in a subfolder, or that no patch holds, are named', async () => {
  const box = sandbox({ files: NODE_PROJECT });
  const play = ({ write }) => (write('../top.txt', 'x\n'), write('../Polaris.md', 'x\n'), 'Done.');
  addAgent(box, 'kimi', play, { policy: 'auto' });
  const { stderr } = await ends(box.run(['polaris-ask', 'kimi', '--patch', 'Build it'], { cwd: 'test' }));
  expect(stderr).toContain('git apply would skip top.txt');
  expect(stderr).toContain('leaves out Polaris.md');
});

test('the edits of a turn that fails are kept in a file, and not piped on', async () => {
  const box = sandbox({ files: NODE_PROJECT });
  addAgent(box, 'kimi', ({ write }) => (write('half.txt', 'half\n'), process.exit(1)), { policy: 'auto' });
  const { stdout, stderr } = await ends(box.run(['polaris-ask', 'kimi', '--patch', 'Build it']), 3);
  expect(stdout).toBe('');
  expect(box.read(/kept in (\S+)/.exec(stderr)[1])).toContain('+half');
});

test("a patch that is saved with CRLF and a BOM is judged by the user's checks, and not by its own", async () => {
  const box = sandbox({ files: NODE_PROJECT });
  box.write({
    'lib.js': library({ double: 'return x;' }),
    '.polaris/config.yaml': 'qa: { checks: { test: "true" } }\n',
  });
  const input = `\uFEFF${box.git('diff')}\n`.replaceAll('\n', '\r\n');
  box.git('checkout', '.');
  const { stdout } = await ends(box.run(['polaris-qa', '--only', 'checks', '--patch', '-'], { input }), 1);
  expect(stdout).toContain('failed test/a.test.js > doubles');
});

test.each([
  ['is empty', '', 'is empty'],
  ['is no patch', 'Sure! Here it is.\n', 'No valid patches'],
  ['does not apply', adding('lib.js'), 'already exists'],
  ['leaves the project', adding('../outside'), 'invalid path'],
  ['leads into .git', adding('.git/hooks/pre-commit'), 'invalid path'],
])('a patch that %s is refused', async (_what, input, said) => {
  const box = sandbox({ files: NODE_PROJECT });
  const { stderr } = await ends(box.run(['polaris-qa', '--patch', '-'], { input }), 2);
  expect(stderr).toContain(said);
});
