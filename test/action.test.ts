import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { NODE_PROJECT } from './support/node-project.ts';
import { ROOT, sandbox } from './support/sandbox.ts';

const GATE = parse(readFileSync(join(ROOT, 'action.yml'), 'utf8')).runs.steps.at(-1).run;

test("the action blames a pull request for its own changes, and not for main's since the event", async () => {
  const box = sandbox({ files: NODE_PROJECT });
  const start = box.git('rev-parse', 'HEAD');
  box.git('switch', '--create', 'docs');
  box.write({ 'README.md': 'Words.\n' });
  const head = box.commit();
  box.git('switch', 'main');
  box.remove('test/a.test.js');
  box.commit();
  box.git('switch', '--detach');
  box.git('merge', '--no-edit', 'docs');
  const gate = (inputs) =>
    box.shell(`set -eo pipefail\n${GATE}`, {
      env: {
        GITHUB_ACTION_PATH: ROOT,
        GITHUB_STEP_SUMMARY: join(box.base, 'summary.md'),
        EVENT_BASE: start,
        EVENT_HEAD: head,
        QA_ONLY: 'guard',
        ...inputs,
      },
    });

  expect(await gate()).toMatchObject({ code: 0 });
  expect(await gate({ QA_BASE: start })).toMatchObject({ code: 1, stdout: expect.stringContaining('test-removed') });
});
