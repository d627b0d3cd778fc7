// Bundles src/ into dist/, and writes the man pages and the licences of what was bundled.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { installGrammars } from './grammars.js';

process.chdir(join(import.meta.dirname, '..'));
const manifest = JSON.parse(readFileSync('package.json', 'utf8'));

installGrammars();

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: {
    main: 'src/cli/main.ts',
    man: 'src/cli/man.ts',
    'index-worker': 'src/core/indexing/worker.ts',
  },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  external: Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }),
  // Its main file is a UMD module, whose own imports can't be followed.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  // Names are kept, so that a stack trace in a bug report can be read.
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 400,
  legalComments: 'none',
  loader: { '.scm': 'text', '.css': 'text' },
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: {
    js: "import{createRequire as __require_from}from'node:module';const require=__require_from(import.meta.url);",
  },
  // yargs and write-file-atomic read these, which an ES module lacks.
  define: { __dirname: 'import.meta.dirname', __filename: 'import.meta.filename' },
  metafile: true,
  logLevel: 'warning',
});

const { manPages } = await import('../dist/man.js');
mkdirSync('man', { recursive: true });
for (const [file, roff] of await manPages()) writeFileSync(join('man', file), roff);
rmSync('dist/man.js');

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []),
);
const licences = [...packages]
  .sort((a, b) => a.localeCompare(b))
  .map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
  });
writeFileSync('dist/LICENSES.txt', licences.join(`\n${'-'.repeat(80)}\n`));
