// Every Node process of a check loads this first. It does nothing unless the process is a test runner or a linter.
'use strict';

const SCRIPTS = [
  [/\/(?:\.bin\/jest|jest(?:-cli)?\/bin\/jest(?:\.js)?|react-scripts\/scripts\/test(?:\.js)?)$/, './jest.cjs'],
  [/\/(?:\.bin\/vitest|vitest\/vitest\.mjs)$/, './vitest.cjs'],
  [/\/(?:\.bin\/_?mocha|mocha\/bin\/_?mocha(?:\.js)?|mocha\/lib\/cli\/cli(?:\.c?js)?)$/, './mocha.cjs'],
];

const known = SCRIPTS.find(([script]) => script.test(process.argv[1] || ''));
if (process.env.NODE_TEST_CONTEXT) require('./node-test.cjs').inTestFile();
else if (process.execArgv.includes('--test')) require('./node-test.cjs').inRunner();
else if (known && require('node:worker_threads').isMainThread) require(known[1]);
else {
  require('./linters.cjs').skip();
  require('./journal.cjs').keepRestorers();
}
