// Times the task classifier in one process.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';

const root = join(import.meta.dirname, '..');
const { output } = await build({ input: join(root, 'src/core/routing/classify.ts'), write: false });
const { classify } = await import(`data:text/javascript;base64,${Buffer.from(output[0].code).toString('base64')}`);

const lines = readFileSync(join(root, 'test/fixtures/routing/tuning.jsonl'), 'utf8').trim().split('\n');
const prompts = lines.map((line) => JSON.parse(line).prompt);
const CASES = {
  'the tuning prompts': prompts,
  '4 MB of prose': [prompts.join('. ').repeat(450)],
  '4 MB of one cue': ['write test '.repeat(380_000)],
  '4 MB of tiny clauses': ['a, '.repeat(1_400_000)],
};

function time(prompt) {
  const started = performance.now();
  classify(prompt);
  return performance.now() - started;
}

const before = process.cpuUsage();
classify(prompts[0]);
const { user, system } = process.cpuUsage(before);
console.log(`the first call: ${((user + system) / 1000).toFixed(1)} ms of CPU`);
for (const [name, texts] of Object.entries(CASES)) {
  const times = Array.from({ length: 2000 }, (_, run) => time(texts[run % texts.length])).sort((a, b) => a - b);
  console.log(`${name}: median ${times[1000].toFixed(2)} ms, 95th percentile ${times[1900].toFixed(2)} ms`);
}
