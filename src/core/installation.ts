import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };

export const VERSION = manifest.version;

/** A file that ships with Polaris, such as `grammars/go.wasm`. */
export function installedFile(path: string): string {
  // Every bundle lies directly in dist/; only tests load this module from src/core/.
  const root = import.meta.dirname.endsWith('/dist') ? '..' : '../..';
  return join(import.meta.dirname, root, path);
}
