// In an experiment, a linter or a type checker that is chained before the tests passes at once.
'use strict';
const fs = require('node:fs');
const path = require('node:path');

const LINTER = /^(eslint|oxlint|biome|xo|standard|ts-standard|stylelint|tsd|knip|publint|attw)$/;
const FORMATTER = /^(prettier|oxfmt)$/;
const COMPILER = /^(tsc|tsgo|vue-tsc)$/;

exports.skip = () => {
  const [script = '', ...words] = process.argv.slice(1);
  if (!script.includes('/node_modules/') || !fs.existsSync(path.join(__dirname, '../skip-linters.json'))) return;
  const name = path.basename(script).replace(/\.[cm]?js$/, '');
  const isChecking = words.some((word) => /^(-[cl]|--check|--list-different)$/.test(word));
  if (LINTER.test(name) || (FORMATTER.test(name) && isChecking) || (COMPILER.test(name) && emitsNothing(words)))
    process.exit(0);
};

/** The tests may need what a compiler writes. */
function emitsNothing(words) {
  const flag = words.indexOf('--noEmit');
  if (flag >= 0) return words[flag + 1] !== 'false';
  if (words.some((word) => /^(-b|--build)$/.test(word))) return false;
  const at = words.findIndex((word) => /^(-p|--project)$/.test(word));
  const project = at < 0 ? '.' : words[at + 1];
  const config = project.endsWith('.json') ? project : path.join(project, 'tsconfig.json');
  return fs.existsSync(config) && /^[^/\n]*"noEmit"\s*:\s*true/m.test(fs.readFileSync(config, 'utf8'));
}
