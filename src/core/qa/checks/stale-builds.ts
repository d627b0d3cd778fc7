import { dirname, join } from 'node:path';
import type { Change } from '../../change/change.ts';
import { parentsOf } from '../../git/paths.ts';
import { changedAt } from '../../text/files.ts';
import type { Gap } from '../gap.ts';
import { isSource } from '../projects/coverage.ts';

/** The built packages, which git does not hold, that others import in place of their changed sources. Ask after the checks. */
export function staleBuilds({ folder = '', paths, pathsAfter, read }: Change): Gap[] {
  const tracked = new Set(pathsAfter);
  const stale = paths.filter(isSource).flatMap((path) => {
    const top = parentsOf(path).findLast((each) => tracked.has(`${each}/package.json`));
    const manifest = (top && read(`${top}/package.json`)) ?? '';
    const entries = [
      ...manifest.matchAll(/"(?:main|module|exports|import|require|default|\.)"\s*:\s*"(?:\.\/)?([\w.-]+\/[^"*]+)"/g),
    ];
    return entries.flatMap(([, entry = '']) => {
      const built = join(top ?? '', entry);
      const builtAt = changedAt(join(folder, built));
      return !tracked.has(built) && builtAt > 0 && builtAt < changedAt(join(folder, path)) ? `${dirname(built)}/` : [];
    });
  });
  return [...new Set(stale)].map((output) => ({
    kind: 'stale-build',
    message: `${output} was built before this change, so a test that imports it ran the old code. Have a check build it first`,
    paths: [output],
  }));
}
