// Has Jest write its own JSON report, which leaves the project's reporters as they are.
'use strict';
const fs = require('node:fs');
const journal = require('./journal.cjs');

const RUNNER = 'jest';
const words = process.argv.slice(2);

journal.refuseWatching(RUNNER, words);
journal.leaveEnvironment();
journal.runAllTests(/^(-[of]|--(onlyChanged|onlyFailures|lastCommit|changedSince)(=.*)?)$/, /^--changedSince$/);
if (!words.some((word) => /^--(json|outputFile|version|help|listTests|clearCache|showConfig|init)\b/.test(word))) {
  const report = journal.resultFile(RUNNER, 'json');
  // If it stays empty, Jest never reached its end.
  fs.writeFileSync(report, '');
  // The report is written after the global teardown.
  journal.exitOnceFailed(() => /"success":\s*false/.test(fs.readFileSync(report, 'utf8')));
  process.argv.splice(2, 0, ...selection(), '--json', '--testLocationInResults', `--outputFile=${report}`);
}

function selection() {
  const chosen = journal.chosenTests(RUNNER);
  if (!chosen) return [];
  const files = chosen.map((test) => journal.escapePattern(test.file));
  const hasPattern = words.some((word) => /^(-t$|--testNamePattern)/.test(word));
  const names = hasPattern || chosen.length === 0 ? [] : [`--testNamePattern=${journal.namePattern(chosen)}`];
  return [...(files.length > 0 ? files : ['^$']), ...names, '--passWithNoTests'];
}
