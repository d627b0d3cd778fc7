import { expect, test, vi } from 'vitest';
import { readTemplate, writeRepository } from '../../../src/core/workspace/own-repository.ts';
import { sandbox } from '../../support/sandbox.ts';

test("a workspace has the settings that git includes for the user's folder, and not those for another", async () => {
  const box = sandbox();
  for (const [name, value] of Object.entries(box.env)) vi.stubEnv(name, value);
  box.onTestFinished(() => vi.unstubAllEnvs());
  box.write({
    [`${box.home}/work.inc`]: '[hook "scan"]\nevent = pre-commit\n',
    [`${box.home}/play.inc`]: '[hook "other"]\nevent = pre-commit\n',
  });
  box.git('config', '--global', `includeIf.gitdir:${box.dir}/.path`, 'work.inc');
  box.git('config', '--global', 'includeIf.gitdir:/elsewhere/.path', '~/play.inc');
  const contents = { head: { branch: 'main', commit: null }, objects: [], ignored: [] };
  await writeRepository(`${box.base}/workspace`, await readTemplate(box.dir), contents);
  expect(box.git('-C', '../workspace', 'config', '--get-regexp', '^hook')).toBe('hook.scan.event pre-commit');
});
