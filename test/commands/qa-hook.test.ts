import { expect, test } from 'vitest';
import { library, NODE_PROJECT } from '../support/node-project.ts';
import { qaConfig } from '../support/qa.ts';
import { sandbox } from '../support/sandbox.ts';

const BROKEN = { 'lib.js': library({ double: 'return x;' }) };

function hooked(files) {
  const box = sandbox({ files: { ...NODE_PROJECT, ...files } });
  const send = async (hook_event_name, env, session_id = '../one') => {
    const { stdout } = await box.run(['polaris-qa', '--hook', 'claude'], {
      env,
      input: JSON.stringify({ hook_event_name, session_id }),
    });
    return JSON.parse(stdout || '{}');
  };
  return Object.assign(box, { send });
}

test("polaris-init adds the hooks beside the user's own, once", async () => {
  const box = hooked({ '.claude/settings.json': '{ "hooks": { "Stop": [{ "hooks": [{ "command": "mine" }] }] } }' });
  for (const _ of [1, 2]) await box.run(['polaris-init', '--hook', 'claude']);
  const gate = { hooks: [{ command: 'polaris-qa --hook claude' }] };
  expect(JSON.parse(box.read('.claude/settings.json')).hooks).toMatchObject({
    SessionStart: [gate],
    Stop: [gate, { hooks: [{ command: 'mine' }] }],
  });
});

test('an agent is sent back three times, even if it edits the checks, and then the user is told', async () => {
  const box = hooked();
  await box.send('SessionStart');
  box.write({ ...BROKEN, ...qaConfig({ checks: { test: 'true' } }) });
  for (const _ of [1, 2, 3])
    expect(await box.send('Stop')).toMatchObject({ decision: 'block', reason: expect.stringContaining('doubles') });
  expect(await box.send('Stop')).toEqual({ systemMessage: expect.stringContaining('gives way') });
  expect(await box.send('Stop')).toEqual({});
});

test.each([
  ['package.json', '{ "scripts": {}, }'],
  ['.polaris/config.yaml', 'cheks: 1\n'],
])('an agent that breaks %s is sent back with the error, unless it was broken before', async (path, text) => {
  const box = hooked();
  await box.send('SessionStart');
  box.write({ [path]: text });
  for (const _ of [1, 2, 3])
    expect(await box.send('Stop')).toMatchObject({ decision: 'block', reason: expect.stringContaining(path) });
  expect(await box.send('Stop')).toEqual({ systemMessage: expect.stringContaining('gives way') });

  const before = hooked({ [path]: text });
  await before.send('SessionStart');
  before.write({ 'more.js': '' });
  expect(await before.send('Stop')).toEqual({ systemMessage: expect.stringContaining('could not check') });
});

test("a fault in the user's own config is told, and the agent is not sent to mend it", async () => {
  const box = hooked();
  await box.send('SessionStart');
  box.write({ 'more.js': '', [box.configFile]: 'agnets: 1\n' });
  expect(await box.send('Stop')).toEqual({ systemMessage: expect.stringContaining('could not check') });
});

test('the verdict comes with the tests that still fail, and the projects that no check covers', async () => {
  const box = hooked(BROKEN);
  await box.send('SessionStart');
  box.write({ 'svc/pyproject.toml': '[project]\n', 'svc/tests/test_a.py': 'def test_a():\n    assert 0\n' });
  expect((await box.send('Stop')).systemMessage).toMatch(
    /nothing broke.*\nStill failing.*doubles\nNot seen: no check covers the Python project in svc/,
  );
});

test('the beginning outlives git gc, and the refs of old conversations are cleared', async () => {
  const box = hooked();
  const pins = () => box.git('for-each-ref', '--format=%(refname)', 'refs/polaris').split('\n');
  await box.send('SessionStart', { GIT_COMMITTER_DATE: '2020-01-01T00:00:00Z' }, 'old');
  const [old] = pins();
  box.write({ 'untracked.txt': 'Only the snapshot has this.\n' });
  await box.send('SessionStart');
  expect([pins().length, pins().includes(old)]).toEqual([1, false]);
  box.git('gc', '--quiet', '--prune=now');
  box.write(BROKEN);
  expect(await box.send('Stop')).toMatchObject({ decision: 'block', reason: expect.stringContaining('doubles') });
});

test("nothing is run for what was changed before the conversation, or inside Polaris's own turns", async () => {
  const box = hooked(qaConfig({ checks: { test: 'touch ~/ran; false' } }));
  box.write(BROKEN);
  await box.send('SessionStart');
  expect(await box.send('Stop')).toEqual({});
  box.write({ 'more.js': '' });
  expect([await box.send('Stop', { POLARIS_DEPTH: '1' }), box.exists(`${box.home}/ran`)]).toEqual([{}, false]);
});

test.each([
  ['claude', 'AGENTS.md', 'CLAUDE.md', '@AGENTS.md'],
  ['cursor', 'CLAUDE.md', 'AGENTS.md', 'Read and follow CLAUDE.md'],
  ['zed', '.rules', '.rules', 'polaris:start'],
])('polaris-init --editor %s does not hide %s', async (editor, own, read, text) => {
  const box = sandbox({ files: { [own]: 'Mine.\n' } });
  await box.run(['polaris-init', '--editor', editor]);
  expect([box.read(own), box.read(read)]).toEqual([expect.stringContaining('Mine.'), expect.stringContaining(text)]);
});

test("Qwen Code's hook has a timeout that every version reads as milliseconds", async () => {
  const box = hooked();
  await box.run(['polaris-init', '--hook', 'qwen']);
  expect(JSON.parse(box.read('.qwen/settings.json')).hooks.Stop[0].hooks[0].timeout).toBe(900_000);
});

test('Cursor is not sent back from a turn that the user stopped, and gets a warning as a follow-up, once', async () => {
  const box = hooked();
  const send = async (event) => {
    const input = JSON.stringify({ hook_event_name: 'stop', conversation_id: 'one', ...event });
    return JSON.parse((await box.run(['polaris-qa', '--hook', 'cursor'], { input })).stdout || '{}');
  };
  await send({ hook_event_name: 'sessionStart' });
  box.write(BROKEN);
  expect(await send({ status: 'aborted' })).toEqual({});
  expect(await send({ status: 'completed' })).toEqual({ followup_message: expect.stringContaining('doubles') });
  box.write({ [box.configFile]: 'agnets: 1\n' });
  expect(await send({ loop_count: 0 })).toEqual({ followup_message: expect.stringContaining('could not check') });
  expect(await send({ loop_count: 1 })).toEqual({});
});

test('a conversation that enters a worktree answers for what it commits there', async () => {
  const box = hooked();
  await box.send('SessionStart');
  box.git('worktree', 'add', '--quiet', '../other');
  box.write({ '../other/lib.js': BROKEN['lib.js'] });
  box.git('-C', '../other', 'commit', '--quiet', '--all', '--message', 'Break it');
  const input = JSON.stringify({ hook_event_name: 'Stop', session_id: '../one', cwd: `${box.base}/other` });
  const { stdout } = await box.run(['polaris-qa', '--hook', 'claude'], { input });
  expect(JSON.parse(stdout)).toMatchObject({ decision: 'block', reason: expect.stringContaining('doubles') });
});

test("Claude Code's hook knows a start as Cursor spells it, and so blames no earlier edit", async () => {
  const box = hooked();
  box.write(BROKEN);
  expect(await box.send('sessionStart')).toEqual({});
  expect(await box.send('stop')).toEqual({});
});
