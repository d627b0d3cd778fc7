// Times whole commands against `node -e 0` and against the peers on PATH. docs/benchmarks.md says how to read it.
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { ask } from './speed/ask.js';
import { cluster, coordinator, traffic } from './speed/cluster.js';
import { guard } from './speed/guard.js';
import { openLab } from './speed/lab.js';
import { longSuite } from './speed/long-suite.js';
import { iteration, memory, team, workspace } from './speed/loop.js';
import { output } from './speed/output.js';
import { patch } from './speed/patch.js';
import { large, search } from './speed/search.js';

const SCENARIOS = {
  search,
  large,
  ask,
  guard,
  output,
  iteration,
  workspace,
  patch,
  team,
  'long-suite': longSuite,
  memory,
  cluster,
  coordinator,
  traffic,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    repo: { type: 'string', default: join(import.meta.dirname, '..') },
    large: { type: 'string' },
    model: { type: 'string' },
  },
});
const unknown = positionals.find((name) => !Object.hasOwn(SCENARIOS, name));
if (unknown) {
  console.error(
    `Usage: npm run bench -- [--repo CLONE] [--large CLONE] [--model FOLDER] [${Object.keys(SCENARIOS).join('|')}]…`,
  );
  process.exit(2);
}

const lab = openLab(Object.fromEntries(Object.entries(values).map(([name, path]) => [name, resolve(path)])));
console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0].model}`);
try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(SCENARIOS)) await SCENARIOS[name](lab);
} finally {
  lab.remove();
}
