// Builds the package for `npm ci`, `npm pack` and an install from a git URL.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');

// A global install from git runs this without the development dependencies, and passes its own flags on.
if (!existsSync(join(root, 'node_modules/rolldown'))) {
  const flags = ['--include=dev', '--ignore-scripts', '--no-global', '--location=project', '--no-dry-run'];
  execFileSync('npm', ['ci', ...flags, '--prefix', root], { stdio: ['ignore', 2, 2] });
}
await import('./build.js');
