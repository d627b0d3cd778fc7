// Listens to the events of Mocha's runner, beside whichever reporter the project uses.
'use strict';
const fs = require('node:fs');
const { createRequire } = require('node:module');
const journal = require('./journal.cjs');

const RUNNER = 'mocha';
const STATUSES = { pass: 'passed', fail: 'failed', pending: 'skipped' };

journal.refuseWatching(RUNNER, process.argv.includes('-w') ? ['--watch'] : process.argv);
const loaded = createRequire(fs.realpathSync(process.argv[1]))('mocha');
const Mocha = loaded.default || loaded;
const { Runner } = Mocha;
const { loadFilesAsync, run: runFiles } = Mocha.prototype;
const { emit, run } = Runner.prototype;
const chosen = journal.chosenTests(RUNNER);
const current = [];
globalThis[Symbol.for('polaris.test')] = current;
let outermost;
let write;

Mocha.prototype.loadFilesAsync = function (...args) {
  return loadFilesAsync.apply(this, args).finally(journal.whileLoading(RUNNER));
};

Mocha.prototype.run = function (done = () => {}) {
  if (outermost) return runFiles.call(this, done);
  let failures = 0;
  journal.exitOnceFailed(() => failures > 0);
  // This is called after the global teardown.
  return runFiles.call(this, (count) => done((failures = count)));
};

Runner.prototype.run = function (...args) {
  if (chosen && !outermost && chosen.every((test) => test.selector)) {
    this.grep(new RegExp(chosen.length > 0 ? journal.namePattern(chosen) : '^$'));
  }
  return run.apply(this, args);
};

Runner.prototype.emit = function (event, test, error) {
  if (event === 'start' && !outermost) {
    outermost = this;
    write = journal.openJournal(RUNNER);
    // Not sooner: Mocha may first start itself again with Node's options.
    journal.leaveEnvironment();
  }
  // For the probes in `reach/`.
  if (this === outermost && event === 'test') current.splice(0, 2, test.file, test.fullTitle());
  if (this === outermost && event === 'test end') current.length = 0;
  if (this === outermost && STATUSES[event]) write('test', toTest(test, STATUSES[event], error));
  if (this === outermost && event === 'end') write('end', { unfinished: Math.max(0, this.total - this.stats.tests) });
  return emit.apply(this, arguments);
};

function toTest(test, status, error) {
  return {
    file: test.file || (test.parent && test.parent.file),
    name: test.titlePath().join(' > '),
    selector: test.type === 'hook' ? undefined : test.fullTitle(),
    status,
    ms: test.duration,
    ...(status === 'failed' && journal.describeError(error)),
  };
}
