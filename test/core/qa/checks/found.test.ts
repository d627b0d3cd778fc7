import { expect, test } from 'vitest';
import { setAsideUnusable } from '../../../../src/core/qa/checks/found.ts';
import { Project } from '../../../../src/core/qa/projects/project.ts';

const COMMANDS = { ruff: ['lint', 'ruff check'], pytest: ['test', 'pytest'], go: ['test', 'go test ./...'] };
const MISSING = { status: 'missing', atBase: 'same' };
const complaining = (...texts) => ({ status: 'failed', failures: texts.map((text) => ({ text })) });

function outcome(results, { changed = ['a.py'], isFound = true, base } = {}) {
  const all = Object.entries(results).map(([name, result]) => {
    const [role, command] = COMMANDS[name];
    const check = { name, command, found: isFound ? { role, isGuess: true } : undefined };
    return { check, result: { name, status: 'passed', durationMs: 1, output: '', failures: [], ...result }, base };
  });
  const { checks, gaps } = setAsideUnusable(all, new Project('/none', []), changed);
  const failing = checks.filter(({ status, isAdvisory }) => status !== 'passed' && !isAdvisory);
  return [...failing.map(({ name }) => `${name} fails`), ...gaps.map(({ kind }) => kind)];
}

test.each([
  ['a linter that is not installed', { ruff: MISSING, pytest: {} }, ['check-not-run']],
  [
    'one that the change made need another program',
    { ruff: { ...MISSING, atBase: 'passed' }, pytest: {} },
    ['ruff fails'],
  ],
  ['the only check', { ruff: MISSING }, ['ruff fails']],
  ['the only tests', { ruff: {}, pytest: MISSING }, ['pytest fails']],
  ['the tests of the changed code', { go: {}, pytest: MISSING }, ['pytest fails']],
  ['the tests of other code', { go: MISSING, pytest: {} }, ['project-unchecked']],
  [
    'a linter that aborts as at the base',
    { ruff: { status: 'failed', atBase: 'same' }, pytest: {} },
    ['failures-ignored'],
  ],
])('%s', (_, results, expected) => {
  expect(outcome(results)).toEqual(expected);
});

test('a check that the config names is never set aside', () => {
  expect(outcome({ ruff: MISSING, pytest: {} }, { isFound: false })).toEqual(['ruff fails']);
});

test.each([
  ['b.py: E501 Line too long (99 > 88)', ['failures-ignored']],
  ['b.py: F821 Undefined name `x`', ['ruff fails']],
])('beside an old E501, the new complaint %s gives %j', (text, expected) => {
  const old = 'a.py: E501 Line too long (90 > 88)';
  const ruff = { ...complaining(old, text), atBase: 'different' };
  expect(outcome({ ruff, pytest: {} }, { base: complaining(old) })).toEqual(expected);
});
