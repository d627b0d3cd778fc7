// Adds the reporter to Vitest's command line.
'use strict';
const path = require('node:path');
const journal = require('./journal.cjs');

const RUNNER = 'vitest';
journal.runAllTests(/^--changed(=.*)?$/, /^--changed$/);
// Coverage of a few tests is slow, and would miss its thresholds. Vitest refuses a flag that is given twice.
const REPLACED = /^--(no-)?(coverage(\.enabled)?|passWithNoTests|pass-with-no-tests)(=.*)?$/;
const isPartial = journal.chosenTests(RUNNER) !== undefined;
if (isPartial) process.argv = process.argv.filter((word) => !REPLACED.test(word));
const words = process.argv.slice(2);

journal.refuseWatching(RUNNER, /^(watch|dev)$/.test(words[0]) ? ['--watch', ...words] : words);
journal.leaveEnvironment();
if (!words.some((word) => /^(bench|list|init|-v|-h|--version|--help|--merge-?[rR]eports.*)$/.test(word))) {
  const hasReporter = words.some((word) => /^--reporter\b/.test(word));
  // The reporter is loaded by Vite, in this process.
  globalThis[Symbol.for('polaris.vitest')] = { write: journal.openJournal(RUNNER), hasReporter };
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  const reporters = [...(hasReporter ? [] : ['default']), path.join(__dirname, 'vitest-reporter.mjs')];
  process.argv.splice(2 + end, 0, ...reporters.map((name) => `--reporter=${name}`), ...selection());
}

function selection() {
  const chosen = journal.chosenTests(RUNNER);
  if (!chosen) return [];
  const files = chosen.map((test) => path.relative('.', test.file));
  const hasPattern = words.some((word) => /^(-t$|--testNamePattern)/.test(word));
  const names = hasPattern || chosen.length === 0 ? [] : [`--testNamePattern=${journal.namePattern(chosen)}`];
  return [...(files.length > 0 ? files : ['/no/file']), ...names, '--passWithNoTests', '--coverage.enabled=false'];
}
