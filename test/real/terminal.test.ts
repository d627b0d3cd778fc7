import { expect, test } from 'vitest';
import { askBox, asking } from '../support/ask.ts';
import { openTerminal } from './support/tmux.ts';

function editorBox() {
  const turn = asking(async ({ cwd, permit, put }) => {
    const [a, b] = [`${cwd}/a.txt`, `${cwd}/b.txt`];
    const steps = [await permit('edit', a), await put(b), await put(a), await put(a), await permit('edit', b)];
    return `Result: ${steps.join(' ')}.`;
  });
  const box = askBox(turn, { tools: ['tmux'] });
  return { box, terminal: openTerminal(box) };
}

test('one approval allows one write, of the file that was named', async () => {
  const { box, terminal } = editorBox();
  terminal.type('echo piped | polaris-ask Edit');
  await terminal.shows(/a\.txt\nAllow\?/);
  terminal.type('o');
  await terminal.shows(/b\.txt\nAllow\?/);
  terminal.type('r');
  const screen = await terminal.shows(/Result: .*\.[^]*\$/);
  expect(screen).toContain('Result: once refused done refused reject.');
  expect(screen).not.toContain('did not allow');
  expect([box.exists('a.txt'), box.exists('b.txt')]).toEqual([true, false]);
});

test('"always" is asked once, and is remembered by Polaris and not by the agent', async () => {
  const { terminal } = editorBox();
  terminal.type('polaris-ask Edit');
  await terminal.shows(/Allow\?/);
  terminal.type('a');
  expect(await terminal.shows(/Result: .*\./)).toContain('Result: once done done done once.');
});

test.each(['polaris-ask Edit &', "sh -c 'polaris-ask Edit & wait'"])('%s refuses at once', async (command) => {
  const { terminal } = editorBox();
  terminal.type(command);
  expect(await terminal.shows(/Result: .*\.|Allow\?|Stopped/)).toContain(
    'Result: reject refused refused refused reject.',
  );
});

test('Ctrl-C at the question is an interruption, and nothing is written', async () => {
  const { box, terminal } = editorBox();
  terminal.type('polaris-ask Edit');
  await terminal.shows(/Allow\?/);
  terminal.press('C-c');
  await terminal.shows(/\n\$ *\n*$/);
  terminal.type('echo "code $?"');
  expect(await terminal.shows(/code \d+/)).toContain('code 130');
  expect(box.exists('a.txt')).toBe(false);
});

test("a chat takes what is typed, and an answer's escape codes are not obeyed", async () => {
  const box = askBox(({ prompt }) => `\x1b[2J\x1b[HGot ${prompt}.`, { tools: ['tmux'] });
  const terminal = openTerminal(box);
  terminal.type('polaris-ask --chat');
  await terminal.shows(/^>/m);
  terminal.type('one');
  await terminal.shows(/Got one\.\n>/);
  terminal.type('two');
  expect(await terminal.shows(/Got two\./)).toMatch(/> one *\nGot one\.\n> two *\nGot two\./);
});
