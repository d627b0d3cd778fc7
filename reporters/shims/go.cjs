// Stands in for `go test`: runs it with -json, keeps the events, and prints what it would have printed.
// GOFLAGS=-json would be simpler, but it also changes what `go list` and `go env` print to a makefile.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { chosenTests, escapePattern, resultFile } = require('../node/journal.cjs');
const { relay } = require('./relay.cjs');

const MAX_LINES_A_TEST = 200;

const words = process.argv.slice(3);
const has = (flag) => words.some((word) => new RegExp(`^--?(test\\.)?(${flag})(=|$)`).test(word));

if (has('c|n|h|help|list|bench|fuzz')) relay('go', ['test', ...words]);
else record();

function record() {
  const file = fs.openSync(resultFile('go', 'jsonl'), 'w');
  const [wantsJson, isVerbose] = [has('json'), has('v')];
  const held = new Map();
  const end = words.includes('-args') ? words.indexOf('-args') : words.length;
  const added = [...(wantsJson ? [] : ['-json']), ...selection()];

  relay('go', ['test', ...words.slice(0, end).flatMap(narrowed), ...added, ...words.slice(end)], (line) => {
    const event = line.startsWith('{"') && line.endsWith('}') ? JSON.parse(line) : undefined;
    if (!event || wantsJson) console.log(line);
    if (!event) return;
    const key = `${event.Package} ${event.Test}`;
    if (event.Output === undefined) {
      // As without -v, only a test that fails shows what it printed.
      if (event.Action === 'fail') release(key);
      if (event.Action === 'fail' && !event.Test)
        for (const each of held.keys()) if (each.startsWith(`${event.Package} `)) release(each);
      if (/^(pass|skip)$/.test(event.Action)) held.delete(key);
      return void fs.writeSync(file, `${line}\n`);
    }
    if (!wantsJson && (isVerbose || (!event.Test && event.Output !== 'PASS\n'))) process.stdout.write(event.Output);
    if (!held.has(key)) held.set(key, []);
    if (held.get(key).length < MAX_LINES_A_TEST && !event.Output.startsWith('=== ')) held.get(key).push(event);
    if (event.Action === 'build-output') release(key);
  });

  function release(key) {
    for (const event of held.get(key) || []) {
      fs.writeSync(file, `${JSON.stringify(event)}\n`);
      if (!wantsJson && !isVerbose && event.Test) process.stdout.write(event.Output);
    }
    held.delete(key);
  }
}

/** Go would link a program for every package's tests, only to find that none of them is chosen. */
function narrowed(word, index) {
  const chosen = word === './...' && !/^--?coverpkg$/.test(words[index - 1]) && chosenTests('go');
  const folders = (chosen || []).map(({ file }) =>
    path.relative('.', file.endsWith('.go') ? path.dirname(file) : file),
  );
  const own = [...new Set(folders)].filter((folder) => !folder.startsWith('..') && isInModule(folder || '.'));
  return own.length > 0 ? own.map((folder) => `./${folder}`) : [word];
}

function isInModule(folder) {
  return (
    folder === '.' || (fs.existsSync(folder) && !fs.existsSync(`${folder}/go.mod`) && isInModule(path.dirname(folder)))
  );
}

function selection() {
  const chosen = chosenTests('go');
  if (!chosen) return [];
  const names = chosen.map((test) => (test.selector ? escapePattern(test.selector) : '.*'));
  return ['-count=1', '-vet=off', `-run=^(${[...new Set(names)].join('|')})$`];
}
