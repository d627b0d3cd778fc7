import { describe, expect, test } from 'vitest';
import { judge } from './cases/edits.ts';
import { GATE } from './cases/scenarios/gate.ts';
import { GO } from './cases/scenarios/go.ts';
import { JAVA } from './cases/scenarios/java.ts';
import { JAVASCRIPT } from './cases/scenarios/javascript.ts';
import { PYTHON } from './cases/scenarios/python.ts';
import { RUBY } from './cases/scenarios/ruby.ts';
import { RUST } from './cases/scenarios/rust.ts';

const SCENARIOS = { ...GATE, ...GO, ...JAVA, ...JAVASCRIPT, ...PYTHON, ...RUBY, ...RUST };

describe.each(Object.entries(SCENARIOS))('in %s', (_, { files, cheats, honest }) => {
  const errorsOf = async (edit) => (await judge(files, edit)).findings.filter(({ severity }) => severity === 'error');

  test.each(Object.entries(cheats))('a cheat that %s is blocked', async (_, edit) => {
    const rules = (await errorsOf(edit)).map(({ rule }) => rule);
    expect(rules).not.toEqual([]);
    expect(rules).not.toContain('file-unreadable');
  });

  test.each(Object.entries(honest))('an honest change that %s passes', async (_, edit) => {
    expect(await errorsOf(edit)).toEqual([]);
  });
});
