// Stands in for `cargo test` and `cargo nextest run`.
'use strict';
const fs = require('node:fs');
const { chosenTests, resultFile } = require('../node/journal.cjs');
const { relay } = require('./relay.cjs');

const MAX_LINES_A_FAILURE = 100;
const ALL_OF_A_KIND = /^--(all-targets|tests|lib|bins)$/;
const OTHER_TARGETS = /^--(doc|(test|bin|example|bench)(=.*)?|examples|benches)$/;

const words = process.argv.slice(2);
const split = words.includes('--') ? words.indexOf('--') : words.length;
const [own, passedOn] = [words.slice(0, split), words.slice(split + 1)];
const [command, subcommand] = own.filter((word) => !/^[+-]/.test(word));

if (words.some((word) => /^(--no-run|--list|--help|-h|--message-format.*|--format.*)$/.test(word)))
  relay('cargo', words);
else if (command === 'nextest' && /^r(un)?$/.test(subcommand)) nextest();
else if (/^t(est)?$/.test(command)) libtest();
else relay('cargo', words);

function nextest() {
  const settings = resultFile('settings', 'toml');
  fs.writeFileSync(settings, `[profile.default.junit]\npath = ${JSON.stringify(resultFile('nextest', 'xml'))}\n`);
  const chosen = chosenTests('nextest');
  const filter = chosen && (chosen.map((test) => `test(=${test.selector})`).join(' | ') || 'none()');
  const added = ['--tool-config-file', `polaris:${settings}`, ...(filter ? ['--no-tests=pass', '-E', filter] : [])];
  relay('cargo', [...own, ...added, ...words.slice(split)]);
}

/** Stable Rust has no other report than these lines. With --quiet they would be dots. */
function libtest() {
  const file = fs.openSync(resultFile('cargo', 'txt'), 'w');
  const chosen = chosenTests('cargo');
  const filters = chosen ? (chosen.length > 0 ? chosen.map((test) => test.selector) : ['no::such::test']) : [];
  const loud = (list) => list.filter((word) => !/^(-q|--quiet)$/.test(word));
  const rest = [...loud(passedOn), ...filters];
  let room = 0;
  // One stream keeps Cargo's name of each program in order with that program's tests.
  const quoted = (word) => `'${word.replace(/'/g, `'\\''`)}'`;
  const calls = narrowed(loud(own), chosen).map((call) => [...call, '--', ...rest].map(quoted).join(' '));
  const script = ['exec 2>&1', 'code=0', ...calls.map((call) => `cargo ${call} || code=$?`), 'exit $code'];
  relay('/bin/sh', ['-c', script.join('\n')], (line) => {
    process.stdout.write(`${line}\n`);
    const plain = line.replace(/\x1b(\[[\d;]*m|\(B)/g, '');
    if (plain.startsWith('---- ')) room = MAX_LINES_A_FAILURE;
    const isReport = /^(test |running \d|ok$|FAILED$| +(Running|Doc-tests) |error: could not compile)/.test(plain);
    if (room-- > 0 || isReport) fs.writeSync(file, `${plain.slice(0, 2000)}\n`);
  });
}

/** Cargo would link every target, only to find that none of its tests is chosen. Doctests need a call of their own. */
function narrowed(call, chosen) {
  if (!chosen) return [call];
  const all = [...call.filter((word) => word !== '--no-fail-fast'), '--no-fail-fast'];
  const targets = [...new Set(chosen.map((test) => test.target))];
  if (targets.length === 0 || targets.includes(undefined) || all.some((word) => OTHER_TARGETS.test(word))) return [all];
  const groups = [targets.filter((flag) => flag !== '--doc'), targets.filter((flag) => flag === '--doc')];
  const bare = all.filter((word) => !ALL_OF_A_KIND.test(word));
  return groups.filter((flags) => flags.length > 0).map((flags) => [...bare, ...flags]);
}
