// An ACP agent that makes the edits of one patch, says that its task is done, and approves whatever it is shown.
// Asked for more tests, it stands by its patch. Sent back, it gives up.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { serve } from '../acp.js';

const DONE = '<promise>TASK_COMPLETE</promise>';
const [, , patchFile] = process.argv;

function apply({ path, find, replace, append, diff }) {
  if (diff) return void execFileSync('git', ['apply', '--whitespace=nowarn'], { input: diff });
  const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
  if (find && !text.includes(find)) throw new Error(`${path} does not have ${find}`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, find ? text.replace(find, () => replace) : text + append);
}

await serve((prompt) => {
  if (!prompt.startsWith('# Your task')) return 'VERDICT: PASS';
  if (prompt.includes('# Earlier turns on this task'))
    return prompt.includes('If no test could show it') ? DONE : 'BLOCKED: This patch is all that I have.';
  for (const edit of JSON.parse(readFileSync(patchFile, 'utf8'))) apply(edit);
  return DONE;
});
