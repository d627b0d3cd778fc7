// Replays maintainers' commits that came with tests through `polaris-qa --prove`, with no config. See docs/evidence.md.
//
//   evidence-commits.js [--count N] [--cost N] [--setup COMMAND] [--under WORDS] [--reports FOLDER] CLONE…
//
// Each clone is set up as a contributor would have it. Its commits are checked out in it, and HEAD is put back at the
// end. `--setup` is run after each checkout, for a project whose older commits need other dependencies. `--under` is
// put before all that runs its tests, as to keep them offline. For the first commits of each, `--cost` also takes the
// CPU time of the checks alone, and of a second gate. `--reports` keeps each commit's JSON report.
import { execSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { git, lines, NOT_PRODUCT } from './search/history.js';
import { median } from './speed/timing.js';

const CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|java)$/;
const TEST = /(^|\/)(tests?|testing|__tests__|spec)\/|[._-](test|spec)s?\.|(^|\/)test[_-]|Test\.java$/;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: 'string', default: '10' },
    cost: { type: 'string', default: '0' },
    setup: { type: 'string' },
    under: { type: 'string', default: '' },
    reports: { type: 'string' },
  },
});
if (positionals.length === 0)
  throw new Error(
    'usage: evidence-commits.js [--count N] [--cost N] [--setup COMMAND] [--under WORDS] [--reports FOLDER] CLONE…',
  );

const home = mkdtempSync(join(tmpdir(), 'polaris-commits-'));
const config = join(home, 'config.yaml');
writeFileSync(config, 'embeddings: none\n');

/** The latest commits that change code and add to its tests, whatever they say of themselves. */
function commitsIn(clone, count) {
  const found = [];
  for (const title of lines(git(clone, 'log', '--no-merges', '--min-parents=1', '-1000', '--format=%h %s'))) {
    const [commit] = title.split(' ');
    const rows = lines(git(clone, 'show', '--numstat', '--format=', commit));
    const code = rows.map((row) => row.split('\t')).filter(([, , path]) => CODE.test(path));
    const testsGrow =
      code.reduce((sum, [added, removed, path]) => sum + (TEST.test(path) ? added - removed : 0), 0) > 0;
    const addsRustTest = () => /^\+\s*#\[test\]/m.test(git(clone, 'show', '--format=', commit, '--', '*.rs'));
    const hasProduct = code.some(([, , path]) => !NOT_PRODUCT.test(path) && !TEST.test(path));
    if (hasProduct && (testsGrow || addsRustTest())) found.push({ commit, title });
    if (found.length === count) break;
  }
  return found;
}

/** A shell counts only the processes that it reaps, and bubblewrap leaves orphans. The first of a namespace reaps those. */
const SHELL =
  process.platform === 'linux' ? 'unshare --map-current-user --pid --fork --mount-proc sh'.split(' ') : ['sh'];

/** A script's output, and the CPU seconds of all that it started. */
function measure(script, cwd, env) {
  const { output } = spawnSync(SHELL[0], [...SHELL.slice(1), '-c', `${values.under} sh -c "$0"; times >&3`, script], {
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const times = [...output[3].matchAll(/(\d+)m([\d.]+)s/g)].map(
    ([, minutes, seconds]) => 60 * minutes + Number(seconds),
  );
  return { stdout: output[1], stderr: output[2], cpu: times.reduce((a, b) => a + b) };
}

function gate(clone, commit) {
  const env = { POLARIS_CONFIG: config, QA: join(import.meta.dirname, '../bin/polaris-qa') };
  const { stdout, stderr, cpu } = measure(`"$QA" --base ${commit}^ --only checks,guard --prove --json`, clone, env);
  return { report: stdout ? JSON.parse(stdout) : { error: stderr.trim() }, cpu };
}

function checksAlone(clone, { checks }) {
  const PATH = [join(clone, '.venv/bin'), join(clone, 'node_modules/.bin'), process.env.PATH].join(':');
  // Go would answer from its cache of results.
  const env = { PATH, CI: 'true', GOFLAGS: '-count=1' };
  return measure(checks.map(({ command }) => `(${command})`).join('; '), clone, env).cpu;
}

const [tally, kinds, costs] = [{}, {}, []];
for (const clone of positionals.map((path) => resolve(path))) {
  if (git(clone, 'status', '--porcelain', '--untracked-files=no')) throw new Error(`${clone} has uncommitted changes`);
  const name = basename(clone);
  const head = git(clone, 'branch', '--show-current').trim() || git(clone, 'rev-parse', 'HEAD').trim();
  const row = (tally[name] = { proven: 0, unproven: 0, refuted: 0, unjudged: 0, 'fails, as its base does': 0 });
  try {
    for (const [index, { commit, title }] of commitsIn(clone, Number(values.count)).entries()) {
      git(clone, 'checkout', '--quiet', '--force', '--detach', commit);
      if (values.setup) execSync(values.setup, { cwd: clone, stdio: ['ignore', 'ignore', 'inherit'] });
      const { report, cpu } = gate(clone, commit);
      if (values.reports) writeFileSync(join(values.reports, `${name}-${commit}.json`), JSON.stringify(report));
      const { level = 'unjudged', reasons = [] } = report.evidence ?? {};
      row[level]++;
      if (report.verdict === 'FAIL' && !report.regressed) row['fails, as its base does']++;
      for (const kind of new Set(reasons.map((reason) => reason.kind))) kinds[kind] = (kinds[kind] ?? 0) + 1;
      const why = report.error ?? reasons.map(({ kind, message }) => `${kind}: ${message}`).join(' ');
      console.log([name, title.slice(0, 60), report.verdict, level, `${cpu.toFixed(1)} s`, why].join(' | '));
      if (index < Number(values.cost) && report.evidence) {
        const [alone, saved] = [checksAlone(clone, report), gate(clone, commit).cpu];
        costs.push({ name, commit, level, checks: +alone.toFixed(1), gate: +cpu.toFixed(1), saved: +saved.toFixed(1) });
      }
    }
  } finally {
    git(clone, 'checkout', '--quiet', '--force', head);
  }
}
rmSync(home, { recursive: true });
console.table(tally);
console.table(kinds);
if (costs.length > 0) {
  console.table(costs);
  const ratio = (key) => median(costs.map((cost) => cost[key] / cost.checks)).toFixed(1);
  console.log(
    `The median gate takes ${ratio('gate')} times its checks' CPU, and ${ratio('saved')} with the base saved`,
  );
}
