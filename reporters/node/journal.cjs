'use strict';
const fs = require('node:fs');
const path = require('node:path');
const util = require('node:util');

const HOME = path.dirname(__dirname);
const GRACE_MS = 1500;

/** A new path among the results. */
exports.resultFile = (runner, extension) =>
  path.join(HOME, 'results', `${runner}-${process.hrtime.bigint()}-${process.pid}.${extension}`);

/** Starts a journal, and gives the function that adds an event to it. */
exports.openJournal = (runner) => {
  const file = fs.openSync(exports.resultFile(runner, 'jsonl'), 'a');
  // Tests replace these.
  const [writeSync, stringify] = [fs.writeSync, JSON.stringify];
  const write = (event, fields) => void writeSync(file, `${stringify({ event, ...fields })}\n`);
  write('start');
  return write;
};

/** Until the returned function is called, the end of this process is a run that ended early. */
exports.whileLoading = (runner) => {
  const file = exports.resultFile(runner, 'jsonl');
  fs.writeFileSync(file, '');
  return () => fs.unlinkSync(file);
};

/** The tests to run alone, or undefined if all are to run. */
exports.chosenTests = (runner) => {
  const file = path.join(HOME, 'only.json');
  if (!fs.existsSync(file)) return undefined;
  return JSON.parse(fs.readFileSync(file, 'utf8')).filter((test) => test.runner === runner);
};

exports.escapePattern = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** A longer word with a digit in it may be a random value, which the next run will not repeat. */
const anyValues = (name) =>
  name
    .split(/(?<![\w./-])(?=[\w./-]*\d)[\w./-]{3,}/)
    .map(exports.escapePattern)
    .join('[\\w./-]+');

/** A pattern for the names of `tests`. A file that could not be loaded has none, and needs all its tests. */
exports.namePattern = (tests) =>
  tests.every((test) => test.selector)
    ? [...new Set(tests.map((test) => `${anyValues(test.selector)}$`))].join('|')
    : '.';

/** npm and its like go on to start a script, which may replace NODE_OPTIONS. */
exports.keepRestorers = () => {
  const folder = path.join(HOME, 'restorers');
  if (fs.existsSync(folder) && !`${process.env.PATH}`.includes(folder))
    process.env.PATH = `${folder}:${process.env.PATH}`;
};

/** Drops the options that pick tests by what has changed, so that each run has the same tests. */
exports.runAllTests = (flag, flagWithValue) => {
  const words = process.argv;
  const takesNext = (index) => flagWithValue.test(words[index]) && !(words[index + 1] || '-').startsWith('-');
  process.argv = words.filter((word, index) => !flag.test(word) && !(index > 0 && takesNext(index - 1)));
};

/** What the tests start is not the project's test run. */
exports.leaveEnvironment = () => {
  const preload = ` --require "${path.join(__dirname, 'preload.cjs')}"`;
  process.env.NODE_OPTIONS = ` ${process.env.NODE_OPTIONS || ''}`.replace(preload, '').trim();
  if (!process.env.NODE_OPTIONS) delete process.env.NODE_OPTIONS;
  if (process.env.PATH) process.env.PATH = process.env.PATH.replace(`${path.join(HOME, 'restorers')}:`, '');
};

/** In watch mode a runner never ends, so waiting for it would only cost the check's whole time limit. */
exports.refuseWatching = (runner, words) => {
  if (!words.some((word) => /^--watch(All)?(=true)?$/.test(word))) return;
  if (words.some((word) => /^--(watch(All)?=false|no-watch(All)?|run)$|^run$/.test(word))) return;
  exports.openJournal(runner)('watch');
  process.exit(1);
};

/** A test that fails may leave its server open, and then a runner that has finished never exits. */
exports.exitOnceFailed = (hasFailed) => {
  let isOver = false;
  setInterval(() => {
    if (isOver) process.exit(1);
    isOver = hasFailed();
  }, GRACE_MS).unref();
};

exports.describeError = (error) => {
  if (error === null || typeof error !== 'object') return { message: String(error) };
  const shown = (value) => util.inspect(value, { depth: 4, breakLength: Infinity });
  const isComparison = error.expected !== undefined || error.actual !== undefined;
  return {
    message: String(error.message || error.name || ''),
    trace: String(error.stack || ''),
    ...(isComparison && { expected: shown(error.expected), actual: shown(error.actual) }),
  };
};
