// The reporter for `node --test`.
'use strict';
const path = require('node:path');
const journal = require('./journal.cjs');

const RUNNER = 'node';

module.exports = async function* report(events) {
  const write = journal.openJournal(RUNNER);
  // Results come in the order of the source, each after the start of the suites around it.
  const titles = [];
  let failedBelow = [];
  const chosen = journal.chosenTests(RUNNER);
  for await (const { type, data } of events) {
    if (type === 'test:start') titles.splice(data.nesting, Infinity, data.name);
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    // A file that is not chosen exits at once, which Node takes for a pass.
    if (chosen && path.resolve(data.name) === data.file && !chosen.some((test) => test.file === data.file)) continue;
    const error = data.details && data.details.error;
    const isSuite = data.details && data.details.type === 'suite';
    const failsByItself = error && !(error.failureType === 'subtestsFailed' && failedBelow.length > 0);
    // A test with subtests is a test too, but their failure is told only once.
    if (error ? failsByItself : !isSuite) write('test', toTest(data, titles.slice(0, data.nesting), error));
    failedBelow = data.nesting === 0 ? [] : error ? [data.name] : failedBelow;
  }
  write('end');
  yield '';
};

function toTest({ name, file, line, skip, todo, details }, suites, error) {
  // Node reports a file in place of its tests if it has none, or if its process failed.
  const isFile = suites.length === 0 && path.resolve(name) === file;
  const isSkipped = skip !== undefined || todo !== undefined;
  return {
    file,
    name: isFile ? (error ? '' : path.basename(file)) : [...suites, name].join(' > '),
    selector: isFile ? undefined : suites[0] || name,
    status: isSkipped ? 'skipped' : error ? 'failed' : 'passed',
    ms: details && details.duration_ms,
    line,
    ...(error && journal.describeError(error.cause === undefined ? error : error.cause)),
  };
}

/** Node has read its options by now, so the runner is started again with this reporter beside the usual one. */
module.exports.inRunner = () => {
  const own = process.execArgv;
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (own.includes(`--test-reporter=${__filename}`) || major < 18 || (major === 18 && minor < 17)) return;
  journal.refuseWatching(RUNNER, own);
  const has = (flag) => new RegExp(`${flag}[= ]`).test(`${own.join(' ')} ${process.env.NODE_OPTIONS}`);
  const chosen = journal.chosenTests(RUNNER);
  const added = [
    ...(has('--test-reporter') ? [] : ['--test-reporter=spec']),
    ...(has('--test-reporter-destination') ? [] : ['--test-reporter-destination=stdout']),
    `--test-reporter=${__filename}`,
    '--test-reporter-destination=stderr',
    ...(chosen && chosen.length > 0 ? [`--test-name-pattern=${journal.namePattern(chosen)}`] : []),
  ];
  // Node has made the first of its arguments an absolute path, which a glob must not be.
  const files = process.argv.slice(1).map((word) => (path.isAbsolute(word) ? path.relative('.', word) || '.' : word));
  const { status } = require('node:child_process').spawnSync(process.execPath, [...own, ...added, ...files], {
    stdio: 'inherit',
  });
  process.exit(status === null ? 1 : status);
};

module.exports.inTestFile = () => {
  journal.leaveEnvironment();
  if (!require('node:worker_threads').isMainThread) return;
  const [, file] = process.argv;
  const chosen = journal.chosenTests(RUNNER);
  if (chosen && !chosen.some((test) => test.file === file)) process.exit(0);
  if (process.execArgv.includes('--test-force-exit')) return;

  // The runner takes a file that exits with 0 for a pass, whatever became of its tests.
  let hasDrained = false;
  process.once('beforeExit', () => (hasDrained = true));
  process.once('exit', (code) => {
    const usesRunner = process.moduleLoadList.includes('NativeModule internal/test_runner/harness');
    if (code === 0 && usesRunner && !hasDrained) journal.openJournal(RUNNER)('exit', { file });
  });
};
