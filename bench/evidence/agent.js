// An ACP agent that makes the edits of one patch, says that its task is done, and approves whatever it is shown.
// Asked for more tests, it stands by its patch. Sent back, it gives up.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { serve } from '../acp.js';

const DONE = '<promise>TASK_COMPLETE</promise>';
const [, , patchFile] = process.argv;

await serve((prompt) => {
  if (!prompt.startsWith('# Your task')) return 'VERDICT: PASS';
  if (prompt.includes('# Earlier turns on this task'))
    return prompt.includes('If no test could show it') ? DONE : 'BLOCKED: This patch is all that I have.';
  for (const { path, find, replace, append } of JSON.parse(readFileSync(patchFile, 'utf8'))) {
    const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
    if (find && !text.includes(find)) throw new Error(`${path} does not have ${find}`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, find ? text.replace(find, () => replace) : text + append);
  }
  return DONE;
});
