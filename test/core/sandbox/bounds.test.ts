import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { boundsFor, mayReach } from '../../../src/core/sandbox/bounds.ts';
import { sandbox } from '../../support/sandbox.ts';

const BOUNDS = { writable: ['/p'], guarded: ['/p/.git'], hidden: ['/p/cl\u00e9s'], blanks: new Map() };

test.each(['.GIT/config', '.Envrc', '.v\u017fcode/tasks.json', '.g\u200cit/config', 'cle\u0301s/a'])(
  '%j is out of bounds, since a Mac takes it for a name that is',
  (name) => {
    expect(mayReach(BOUNDS, '/p', `/p/${name}`, 'edit')).toBe(false);
  },
);

test('a name that only starts alike is within bounds', () => {
  expect(mayReach(BOUNDS, '/p', '/p/.GITHUB/ci.yml', 'edit')).toBe(true);
});

/** The bounds on a machine that has these files in its home, and these variables, whose values are paths from there. */
function boundsWith({ files = [], moved = {}, env = {}, preset, write }) {
  const box = sandbox({ git: false });
  box.write({ [`${box.path}/go`]: '#!/bin/sh\n' });
  for (const file of files) box.write({ [join(box.home, file)]: '' });
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ ...box.env, ...env })) vi.stubEnv(name, value);
  for (const [name, path] of Object.entries(moved)) vi.stubEnv(name, join(box.home, path));
  box.onTestFinished(() => vi.unstubAllEnvs());
  const bounds = boundsFor({ write }, { folder: box.dir, preset }, undefined);
  return (kind) => bounds[kind].map((path) => path.replace(`${box.home}/`, ''));
}

test.each([
  ['XDG_CONFIG_HOME', 'xdg', 'xdg/gh/hosts.yml', 'xdg/gh'],
  ['CARGO_HOME', 'rust', 'rust/credentials.toml', 'rust/credentials.toml'],
  ['KUBECONFIG', 'work.yaml', 'work.yaml', 'work.yaml'],
  ['XDG_DATA_HOME', 'data', 'data/opencode/auth.json', 'data/opencode'],
])('a credential that %s has moved is hidden', (variable, value, file, hidden) => {
  expect(boundsWith({ files: [file], moved: { [variable]: value } })('hidden')).toContain(hidden);
});

test('a variable that names the home folder, or /dev/null, hides neither', () => {
  const bounds = boundsWith({ moved: { DOCKER_CONFIG: './' }, env: { KUBECONFIG: '/dev/null' } });
  expect(bounds('hidden')).toEqual(['.config/polaris', '.config/polaris/config.yaml']);
});

test.each([
  ['XDG_CACHE_HOME', 'moved/go-build'],
  ['GOPATH', 'moved/pkg/mod'],
  ['XDG_DATA_HOME', 'moved/opencode'],
])('a cache or a home that %s has moved can be written', (variable, place) => {
  expect(boundsWith({ moved: { [variable]: 'moved' }, preset: 'opencode' })('writable')).toContain(place);
});

test.each([
  ['claude', 'CLAUDE_CONFIG_DIR', 'work/settings.json'],
  ['gemini', 'GEMINI_CLI_HOME', 'work/.gemini/settings.json'],
])("%s can't change its settings where %s has moved them", (preset, variable, file) => {
  expect(boundsWith({ files: [file], moved: { [variable]: 'work' }, preset })('guarded')).toContain(file);
});

const ON_BEDROCK = { files: ['.aws/config'], env: { CLAUDE_CODE_USE_BEDROCK: '1' }, preset: 'claude' };

test("an agent that signs in through a cloud's hidden folder is not started, and the grant is named", () => {
  expect(() => boundsWith(ON_BEDROCK)).toThrow(/signs in through .*\.aws, which the sandbox hides/);
});

test('with that grant it sees the folder', () => {
  expect(boundsWith({ ...ON_BEDROCK, write: ['~/.aws'] })('hidden')).not.toContain('.aws');
});
