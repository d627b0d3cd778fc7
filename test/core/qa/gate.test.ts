import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { checkResultSchema } from '../../../src/core/qa/checks/result.ts';
import { explainFailure } from '../../../src/core/qa/feedback.ts';
import { runGate } from '../../../src/core/qa/gate.ts';
import { gateSettingsSchema, resolveGateSettings } from '../../../src/core/qa/settings.ts';
import { latestQaRuns } from '../../../src/core/store/history/qa-runs.ts';
import { withTopFile } from '../../../src/core/git/deltas.ts';
import { ObjectStore } from '../../../src/core/git/objects.ts';
import { Pool } from '../../../src/core/workspace/pool.ts';
import { openContext } from '../../../src/core/context.ts';
import { qaConfig } from '../../support/qa.ts';
import { sandbox } from '../../support/sandbox.ts';

const stored = (value) => JSON.parse(JSON.stringify(value));

async function gateFor(checks, files) {
  const box = sandbox({ files: { ...qaConfig({ checks }), ...files } });
  vi.stubEnv('POLARIS_CONFIG', box.configFile);
  vi.stubEnv('XDG_STATE_HOME', box.home);
  onTestFinished(() => vi.unstubAllEnvs());
  const context = await openContext(box.dir);
  const settings = gateSettingsSchema.parse(stored(await resolveGateSettings(context)));
  const request = { base: box.git('rev-parse', 'HEAD'), stages: ['checks'], settings };
  const gate = (more) => runGate(context, { ...request, signal: new AbortController().signal, ...more });
  return { box, context, gate };
}

test("an old failure is excused once it is seen again, and never in a task's own check", async () => {
  const { box, gate } = await gateFor({ unit: 'cat results; false' }, { results: 'not ok 1 - old\n' });
  const baseline = stored((await gate({ baseline: [] })).checks).map((check) => checkResultSchema.parse(check));
  const events = [];
  box.write({ notes: '' });

  expect(await gate({ baseline, onEvent: (event) => events.push(event) })).toMatchObject({
    verdict: 'FAIL',
    regressed: false,
  });
  expect(events).toContainEqual({ type: 'check', name: 'unit', atBase: true });
  const report = await gate({ baseline, extraChecks: ['echo unfinished; false'] });
  expect(report.regressed).toBe(true);
  expect(explainFailure(report)).toBe(
    'The check `echo unfinished; false` failed with exit code 1.\n```\nunfinished\n```',
  );

  box.write({ results: 'not ok 1 - old\nnot ok 2 - old\n' });
  expect((await gate({ baseline })).regressed).toBe(true);
});

test('gates on several trees run at once, each in a workspace, and each is recorded', async () => {
  const { box, context, gate } = await gateFor({ unit: 'exit "$(cat code)"' }, { code: '0' });
  const head = { branch: 'main', commit: box.git('rev-parse', 'HEAD') };
  const store = ObjectStore.open(box.dir, join(box.base, 'objects'));
  const pool = await Pool.open(context, store, {
    installs: false,
    isTemporary: true,
    signal: new AbortController().signal,
  });
  const trees = await Promise.all(['0', '1', '2'].map((code) => withTopFile(store, head.commit, 'code', code)));
  const reports = await Promise.all(trees.map((tree) => gate({ submitted: { pool, head, tree } })));
  await pool.close();

  expect(reports.map(({ checks: [check] }) => [check.exitCode, check.atBase])).toEqual([
    [0, undefined],
    [1, 'passed'],
    [2, 'passed'],
  ]);
  expect(
    latestQaRuns(context.history(), 9)
      .map(({ checks }) => checks[0].status)
      .sort(),
  ).toEqual(['failed', 'failed', 'passed']);
});

test('feedback is bounded however much is wrong', () => {
  const long = 'x'.repeat(50_000);
  const checks = Array(40).fill({ command: long, status: 'failed', exitCode: 1, durationMs: 1, output: long });
  const findings = Array(500).fill({ rule: 'test-removed', severity: 'error', path: 'a', line: 1, message: long });
  const feedback = explainFailure({ checks, findings, regressed: true });

  expect(feedback.length).toBeLessThan(20_000);
  expect(feedback).toContain('519 more problems');
});
