// The body of a function of `fs` and `log`, which the first probe in each realm runs.
var file = fs.openSync(log, 'a');
// Tests replace these.
var writeSync = fs.writeSync;
var script = process.env.NODE_TEST_CONTEXT ? process.argv[1] : '';
var JEST = Symbol.for('$$jest-matchers-object');
var MOCHA = Symbol.for('polaris.test');
var logged = new Set();

function currentTest() {
  var vitest = globalThis.__vitest_worker__;
  if (vitest) return [vitest.filepath, vitest.current && vitest.current.type === 'test' && vitest.current.name];
  var jest = globalThis[JEST] && globalThis[JEST].state;
  if (jest) return [jest.testPath, jest.currentTestName];
  return globalThis[MOCHA] || [script];
}

Object.defineProperty(JSON, 'polarisProbe', {
  value: function (id) {
    var test = currentTest();
    var line = id + '\t' + (test[0] || '') + '\t' + (test[1] || '') + '\n';
    if (logged.has(line)) return;
    logged.add(line);
    writeSync(file, line);
  },
});
