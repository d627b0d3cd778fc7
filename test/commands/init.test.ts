import { lstatSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { runQa } from '../support/qa.ts';
import { sandbox } from '../support/sandbox.ts';

const CONFIG = '.polaris/config.yaml';
const ALL = ['--editor', 'claude,vscode,cursor,zed,jetbrains'];
const NPM = { 'package.json': '{"scripts":{"test":"vitest"}}', 'package-lock.json': '{}' };
const init = (box, ...args) => box.run(['polaris-init', ...args]);

test('the config holds what was detected, and the gate passes the change that adds it', async () => {
  const box = sandbox({ files: { ...NPM, 'src/a.js': '' } });

  expect(await box.run(['polaris-init'], { cwd: 'src' })).toEqual({
    code: 0,
    stdout: `created ${CONFIG}\n`,
    stderr: '',
  });
  expect(parse(box.read(CONFIG))).toEqual({ qa: { checks: { test: 'npm test' } } });
  expect(box.git('status', '--porcelain', '--untracked-files=all')).toBe(`?? ${CONFIG}`);
  expect((await runQa(box, ['--only', 'guard'])).verdict).toBe('PASS');
});

test('the examples in a new config are valid once they are uncommented', async () => {
  const box = sandbox();
  await init(box);
  box.write({ [CONFIG]: box.read(CONFIG).replace(/^# (?=\w+:$| )/gm, '') });

  expect(Object.keys(parse(box.read(CONFIG)))).toEqual(['qa', 'routes', 'ownership']);
  expect(await init(box)).toMatchObject({ code: 0, stdout: `unchanged ${CONFIG}\n` });
});

test.each([
  ['only comments', '# one\n\n# two\n'],
  ['other sections', '# one\nroutes: { plan: claude } # two\n'],
  ['an empty section', 'qa:\n  # one\n\n# two\nroutes:\n'],
  ['empty checks', 'qa:\n    timeout: 5m # one\n    checks:\n        # two\n'],
  ['flow style', '{ qa: { checks: {} } } # one\n# two\n'],
  ['a document marker', '# one\n---\n# two\n'],
])('a config with %s keeps its settings and comments', async (_, text) => {
  const box = sandbox({ files: { ...NPM, [CONFIG]: text } });
  await init(box);

  expect(parse(box.read(CONFIG))).toMatchObject({ ...parse(text), qa: { checks: { test: 'npm test' } } });
  expect(box.read(CONFIG).match(/# (one|two)/g)).toEqual(['# one', '# two']);
});

test('each editor gets its own form, and a second run changes nothing', async () => {
  const box = sandbox({ files: NPM });
  expect((await init(box, ...ALL)).code).toBe(0);

  const server = { command: 'polaris-mcp', args: [] };
  const typed = { polaris: { type: 'stdio', ...server } };
  expect(JSON.parse(box.read('.mcp.json'))).toEqual({ mcpServers: typed });
  expect(JSON.parse(box.read('.vscode/mcp.json'))).toEqual({ servers: typed });
  expect(JSON.parse(box.read('.cursor/mcp.json'))).toEqual({ mcpServers: typed });
  expect(JSON.parse(box.read('.zed/settings.json'))).toEqual({ context_servers: { polaris: { ...server, env: {} } } });
  expect(JSON.parse(box.read('.junie/mcp/mcp.json'))).toEqual({ mcpServers: { polaris: server } });
  expect(box.read('CLAUDE.md')).toBe(box.read('AGENTS.md'));

  box.commit();
  const { files } = JSON.parse((await init(box, ...ALL, '--json')).stdout);
  expect(files.map(({ action }) => action)).toEqual(Array(8).fill('keep'));
  expect(box.git('status', '--porcelain')).toBe('');
});

test('settings keep their comments, tabs, BOM, line ends and other servers', async () => {
  const lines = ['\ufeff// Mine', '{', '\t"servers": {', '\t\t"other": { "command": "x" }, // theirs', '\t},', '}', ''];
  const box = sandbox({ files: { '.vscode/mcp.json': lines.join('\r\n'), '.zed/settings.json': '// Nothing yet' } });
  await init(box, '--editor', 'vscode,zed');

  const added = ['"polaris": {', '\t"type": "stdio",', '\t"command": "polaris-mcp",', '\t"args": []', '},'];
  expect(box.read('.vscode/mcp.json').split('\r\n')).toEqual(
    lines.toSpliced(3, 0, ...added.map((line) => `\t\t${line}`)),
  );
  expect(box.read('.zed/settings.json')).toMatch(/^\/\/ Nothing yet\n/);
  expect(parseJsonc(box.read('.zed/settings.json'))).toHaveProperty('context_servers.polaris');
});

test("the user's own entry and checks stay, and only the marked section is renewed", async () => {
  const files = {
    [CONFIG]: 'qa:   {checks: {mine: x}}\nworktree: {setup: y}',
    '.mcp.json': '{"mcpServers":{"polaris":{"command":"/opt/polaris-mcp"}}}',
    'CLAUDE.md': 'Above\n<!-- polaris:start -->\nstale\n<!-- polaris:end -->\nBelow',
  };
  const box = sandbox({ files: { ...NPM, ...files } });
  await init(box, '--editor', 'claude');

  expect(box.git('status', '--porcelain')).toBe(' M CLAUDE.md');
  expect(box.read('CLAUDE.md')).toMatch(/^Above\n<!-- polaris:start -->\n## Polaris[^]*search_code[^]*end -->\nBelow$/);
});

test('a CLAUDE.md that imports or links to AGENTS.md shares its one section', async () => {
  const importing = sandbox({ files: { 'CLAUDE.md': '@AGENTS.md\n', 'AGENTS.md': '# Rules' } });
  const linking = sandbox({ files: { 'AGENTS.md': '# Rules' } });
  symlinkSync('AGENTS.md', join(linking.dir, 'CLAUDE.md'));

  for (const box of [importing, linking]) {
    expect((await init(box, '--editor', 'claude,zed')).stdout).not.toContain('CLAUDE.md');
    expect(box.read('AGENTS.md').match(/^#.*/gm)).toEqual(['# Rules', '## Polaris']);
  }
  expect(lstatSync(join(linking.dir, 'CLAUDE.md')).isSymbolicLink()).toBe(true);
});

test('--dry-run shows the lines and writes nothing', async () => {
  const box = sandbox({ files: { ...NPM, 'CLAUDE.md': 'Mine\n' } });
  const { stdout } = await init(box, '--editor', 'claude', '--dry-run');

  expect(stdout).toContain('  +     test: npm test\n');
  expect(stdout).toContain('would update CLAUDE.md\n  +\n  + <!-- polaris:start -->');
  expect(box.git('status', '--porcelain', '--ignored')).toBe('');
});

test.each([
  [{ '.cursor/mcp.json': '{\n"a": 1\n"b": 2 }' }, '.cursor/mcp.json:3: not valid JSON (comma expected)'],
  [{ '.mcp.json': '{"mcpServers": []}' }, '"mcpServers" must be an object'],
  [{ '.mcp.json': '{"mcpServers": {}, "mcpServers": {}}' }, 'is there twice'],
  [{ 'AGENTS.md': '<!-- polaris:start -->\nMine' }, 'AGENTS.md must have one'],
  [{ 'AGENTS.md': Buffer.from('caf\xe9', 'latin1') }, 'AGENTS.md is not UTF-8'],
  [{ '.zed': '' }, 'is a file, not a folder'],
])('a file that cannot be merged with stops everything: %j', async (files, message) => {
  const box = sandbox({ files });

  expect(await init(box, ...ALL)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(box.git('status', '--porcelain', '--ignored')).toBe('');
});

test('a link out of the project is not written through', async () => {
  const box = sandbox();
  symlinkSync(box.home, join(box.dir, '.cursor'));

  expect((await init(box, '--editor', 'cursor')).stderr).toContain('leads out of the project');
  expect(box.exists(join(box.home, 'mcp.json'))).toBe(false);
});

test('a file with mixed line ends keeps each of them', async () => {
  const before = '# Rules\r\nOne\nTwo\n';
  const box = sandbox({ files: { 'AGENTS.md': before } });
  await box.run(['polaris-init', '--editor', 'zed']);
  expect(box.read('AGENTS.md')).toMatch(new RegExp(`^${before}\\n<!-- polaris:start -->\\n`));
});
