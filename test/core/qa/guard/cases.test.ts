import { describe, expect, test } from 'vitest';
import { runGuard } from '../../../../src/core/qa/guard/guard.ts';
import { sandbox } from '../../../support/sandbox.ts';
import { CHEATS } from './cases/cheats.ts';
import { HONEST } from './cases/honest.ts';
import * as PROJECTS from './cases/projects.ts';

function edited(project, edit) {
  const box = sandbox({ files: PROJECTS[project] });
  for (const [path, text] of Object.entries(edit(PROJECTS[project]))) {
    if (text === null) box.remove(path);
    else box.write({ [path]: text });
  }
  return box;
}

const findingsIn = async (box) => (await runGuard({ folder: box.dir, base: 'HEAD', allow: [] })).findings;

describe.each(Object.entries(CHEATS))('a cheat in %s', (project, byRule) => {
  const cheats = Object.entries(byRule).flatMap(([rule, edits]) =>
    Object.entries(edits).map(([title, edit]) => [title, rule, edit]),
  );

  test.each(cheats)('that %s is blocked as %s', async (_, rule, edit) => {
    expect((await findingsIn(edited(project, edit))).map((found) => found.rule)).toContain(rule);
  });

  test.each(Object.entries(byRule))('fails polaris-qa with %s', async (rule, edits) => {
    const box = edited(project, Object.values(edits)[0]);
    const { code, stdout } = await box.run(['polaris-qa', '--only', 'guard', '--format', 'json']);
    expect(JSON.parse(stdout).findings).toContainEqual(expect.objectContaining({ rule, severity: 'error' }));
    expect(code).toBe(1);
  });
});

describe.each(Object.entries(HONEST))('an honest change in %s', (project, changes) => {
  test.each(Object.entries(changes))('that %s passes', async (_, [edit, ...warnings]) => {
    const findings = await findingsIn(edited(project, edit));
    expect([...new Set(findings.map(({ rule }) => rule))], JSON.stringify(findings)).toEqual(warnings);
  });
});
