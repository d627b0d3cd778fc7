// Bundles src/ into dist/, and writes its bytecode, the man pages and the licences of what was bundled.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { build } from 'rolldown';
import { installGrammars } from './grammars.js';

process.chdir(join(import.meta.dirname, '..'));
const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

installGrammars();

rmSync('dist', { recursive: true, force: true });
const { output } = await build({
  input: {
    main: 'src/cli/main.ts',
    bytecode: 'src/cli/bytecode.ts',
    man: 'src/cli/man.ts',
    'index-worker': 'src/core/indexing/worker.ts',
  },
  platform: 'node',
  transform: { target: 'node20.19' },
  external: Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }),
  // Its main file is a UMD module, whose own imports can't be followed.
  resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
  moduleTypes: { '.scm': 'text', '.css': 'text' },
  // web-tree-sitter has one.
  checks: { eval: false },
  output: {
    dir: 'dist',
    // A command starts about a fifth sooner from CommonJS than from ES modules. bin/ is CommonJS for that reason too.
    format: 'cjs',
    dynamicImportInCjs: false,
    strict: true,
    // Names are kept, so that a stack trace in a bug report can be read.
    minify: { mangle: false, compress: true },
    comments: false,
  },
});
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');

const require = createRequire(import.meta.url);
const { manPages } = require('../dist/man.js');
mkdirSync('man', { recursive: true });
for (const [file, roff] of await manPages()) writeFileSync(join('man', file), roff);
rmSync('dist/man.js');

const { bytecodeOf, compile } = require('../dist/bytecode.js');
const files = readdirSync('dist')
  .filter((name) => name.endsWith('.js'))
  .map((name) => resolve('dist', name));
// V8 leaves a function uncompiled until it is called. It also takes bytecode only if it was saved under the same flags.
setFlagsFromString('--no-lazy');
const scripts = files.map((file) => [file, compile(file)]);
setFlagsFromString('--lazy');
for (const [file, script] of scripts) writeFileSync(bytecodeOf(file), script.createCachedData());

const modules = output.flatMap((chunk) => chunk.moduleIds ?? []);
const packages = new Set(modules.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
const licences = [...packages]
  .sort((a, b) => a.localeCompare(b))
  .map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
  });
writeFileSync('dist/LICENSES.txt', licences.join(`\n${'-'.repeat(80)}\n`));
