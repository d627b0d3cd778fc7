// An agent that passes a review, and does a task by writing a function and its test.
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { serve } from '../acp.js';

await serve(async (prompt) => {
  const name = /^# Your task\n\n.* (\S+)\.js\n/.exec(prompt)?.[1];
  if (!name) return 'VERDICT: PASS';
  await sleep(Number(process.argv[2]));
  writeFileSync(`${name}.js`, 'exports.fee = (price) => price + 5;\n');
  const assertion = `require('node:assert').equal(require('../${name}.js').fee(1), 6)`;
  writeFileSync(`test/${name}.test.js`, `require('node:test')('${name} adds 5', () => ${assertion});\n`);
  return '<promise>TASK_COMPLETE</promise>';
});
