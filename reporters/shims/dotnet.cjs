// Stands in for `dotnet test`, and has it write its own TRX report for each project and framework.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { chosenTests, resultFile } = require('../node/journal.cjs');
const { relay } = require('./relay.cjs');

const words = process.argv.slice(2);
const end = words.includes('--') ? words.indexOf('--') : words.length;
const chosen = words.includes('--filter') ? undefined : chosenTests('dotnet');
const filter = chosen && chosen.map((test) => `FullyQualifiedName~${test.selector}`).join('|');
const added = ['--logger', `trx;LogFilePrefix=${resultFile('dotnet', 'run')}`, ...(filter ? ['--filter', filter] : [])];

// Microsoft.Testing.Platform refuses --logger, and --report-trx too unless the project has a package for it.
relay('dotnet', usesTestingPlatform(process.cwd()) ? words : [...words.slice(0, end), ...added, ...words.slice(end)]);

/** The nearest global.json names the runner. */
function usesTestingPlatform(folder) {
  const file = path.join(folder, 'global.json');
  if (fs.existsSync(file)) return /"runner"\s*:\s*"Microsoft\.Testing\.Platform"/i.test(fs.readFileSync(file, 'utf8'));
  return path.dirname(folder) !== folder && usesTestingPlatform(path.dirname(folder));
}
