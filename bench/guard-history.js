// Runs the guard over the latest commits that touch tests in some local clones, and prints the share that it blocks.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

const QA = join(import.meta.dirname, '../bin/polaris-qa');
const TEST_FILE = /(^|\/)(tests?|spec|__tests__)\/.*\.(py|rb|rs|java|go|[cm]?[jt]sx?)$|[._](test|spec)\.\w+$/;

const { values, positionals: clones } = parseArgs({
  allowPositionals: true,
  options: { commits: { type: 'string', default: '40' } },
});
const wanted = Number(values.commits);
if (clones.length === 0 || !(Number.isInteger(wanted) && wanted > 0)) {
  console.error('Usage: node bench/guard-history.js [--commits N] CLONE...');
  process.exit(2);
}

const git = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8', maxBuffer: Number.POSITIVE_INFINITY });

function commitsTouchingTests(clone) {
  return git(clone, 'log', '--min-parents=1', '--max-parents=1', '--no-renames', '--name-only', '--format=%x00%h %s')
    .split('\0')
    .map((entry) => entry.split('\n'))
    .filter(([, ...paths]) => paths.some((path) => TEST_FILE.test(path)))
    .slice(0, wanted)
    .map(([title]) => ({ id: title.split(' ')[0], title }));
}

function errorsIn(checkout, id) {
  git(checkout, 'checkout', '--quiet', '--force', '--detach', id);
  const args = [QA, '--only', 'guard', '--base', `${id}^`, '--format', 'json'];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: checkout,
    encoding: 'utf8',
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (status !== 0 && status !== 1) throw new Error(`polaris-qa failed on ${id}: ${stderr}`);
  return JSON.parse(stdout).findings.filter(({ severity }) => severity === 'error');
}

const total = { blocked: 0, commits: 0 };
const share = ({ blocked, commits }) =>
  `${blocked} of ${commits} blocked (${((100 * blocked) / (commits || 1)).toFixed(1)}%)`;

for (const clone of clones) {
  // The clone that was named is left as it is.
  const checkout = mkdtempSync(join(tmpdir(), 'polaris-history-'));
  try {
    git('.', 'clone', '--quiet', '--shared', '--no-checkout', resolve(clone), checkout);
    const commits = commitsTouchingTests(checkout);
    let blocked = 0;
    for (const { id, title } of commits) {
      const errors = errorsIn(checkout, id);
      if (errors.length === 0) continue;
      blocked++;
      console.log(`  ${title}`);
      for (const { rule, path, line, message } of errors.slice(0, 3))
        console.log(`    ${rule} ${path}:${line} ${message}`);
    }
    console.log(`${clone} at ${commits[0]?.id}: ${share({ blocked, commits: commits.length })}`);
    total.blocked += blocked;
    total.commits += commits.length;
  } finally {
    rmSync(checkout, { recursive: true, force: true });
  }
}
console.log(`In all: ${share(total)}`);
