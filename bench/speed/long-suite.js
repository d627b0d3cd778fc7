import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOOP } from './loop.js';
import { time } from './timing.js';

const TASKS = 12;

/** Only a whole run starts the test that sleeps, so that test counts them. */
export function longSuite(lab) {
  const log = join(lab.home, 'whole-runs');
  const args = [join(import.meta.dirname, 'testing-agent.js'), '10000'];
  lab.configure(0, { agents: { scripted: { command: 'node', args } } });
  const tasks = Array.from({ length: TASKS }, (_, index) => `- [ ] Add the fee in fee${index}.js\n`);
  const folder = lab.project(undefined, {
    '.polaris/config.yaml': 'qa: { checks: { test: node --test } }\n',
    'Polaris.md': `## Phase 1: Fees\n${tasks.join('')}`,
    'test/slow.test.js': `require('node:test')('sleeps', async () => {
  require('node:fs').appendFileSync(${JSON.stringify(log)}, '.');
  await require('node:timers/promises').setTimeout(60_000);
});\n`,
  });
  const ms = time(() => lab.run(LOOP, folder));
  console.log(`\n${TASKS} tasks with one job, turns of 10 s and a suite of 60 s`);
  console.log(`  ${readFileSync(log, 'utf8').length} whole runs, in ${(ms / 1000).toFixed(0)} s`);
}
