import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { edited } from '../../src/core/qa/evidence/code/edits.ts';
import { Probes } from '../../src/core/qa/evidence/code/probes.ts';
import { readChangedCode } from '../../src/core/qa/evidence/code/reading.ts';

const ROOT = join(import.meta.dirname, '../..');
const TSC = `${ROOT}/node_modules/.bin/tsc --strict --noUnusedLocals --target es2022 --types ''`;

// Each program has its language's awkward places for a probe. A line that never runs says so.
test.each([
  ['probed.ts', `${TSC} probed.ts && node probed.js`],
  ['probed.py', 'python3 probed.py'],
  ['probed.go', 'go vet probed.go && go run probed.go'],
  ['probed.rs', 'rustc --edition 2021 probed.rs && ./probed'],
  ['Probed.java', 'javac -Werror Probed.java && java Probed'],
])('%s still compiles with probes and padding, and they find the lines that never run', async (path, command) => {
  const folder = mkdtempSync(join(tmpdir(), 'polaris-probes-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const after = readFileSync(join(ROOT, 'test/fixtures/probes', path), 'utf8');
  const { statements, padding } = await readChangedCode({ path, before: undefined, after });
  const probes = new Probes(statements, { path: join(ROOT, 'reporters'), results: folder });
  writeFileSync(join(folder, path), edited(after, [...padding, ...probes.editsFor(statements, after)]));

  expect(execFileSync('sh', ['-c', command], { cwd: folder, encoding: 'utf8' })).toBe('7\n');
  const hit = new Set(probes.read().map(({ statement }) => statement));
  expect([...new Set(statements.filter((each) => !hit.has(each)).map(({ line }) => line))]).toEqual(
    after.split('\n').flatMap((line, index) => (line.endsWith(' never') ? index + 1 : [])),
  );
});
