// Builds the package for `npm ci`, `npm pack` and an install from a git URL.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');

// A child npm inherits the flags of this one.
const HERE = ['--include=dev', '--no-global', '--location=project', '--no-dry-run', '--prefix', root];
const npm = (...args) => execFileSync('npm', [...args, ...HERE], { stdio: ['ignore', 2, 2] });

// A global install from git runs this without the development dependencies.
if (!existsSync(join(root, 'node_modules/rolldown'))) npm('ci', '--ignore-scripts');

// The lock file can pin only one SQLite. It has the one that ships built, which needs Node-API 10 (Node 22.14).
// A global install goes by the range in package.json instead.
if (Number(process.versions.napi) < 10 && !process.env.npm_config_global && !sqliteVersion().startsWith('12.'))
  npm('install', '--no-save', '--no-ignore-scripts', 'better-sqlite3@12.11.1');

await import('./build.js');

function sqliteVersion() {
  return JSON.parse(readFileSync(join(root, 'node_modules/better-sqlite3/package.json'), 'utf8')).version;
}
