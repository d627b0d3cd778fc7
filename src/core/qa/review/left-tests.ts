import { normalize } from 'node:path';
import type { Context } from '../../context.ts';
import type { Candidate } from '../candidate.ts';
import { type OwedTest, runLeftTests } from '../evidence/owed.ts';
import { isTestCode, isUnreadTest } from '../guard/paths.ts';
import type { ChangeRequest } from '../request.ts';

const LEFT_TEST = /^[*_`\s]*TEST[*_]*:[*_`\s]*([\w@+][\w@+./-]*)[*_`\s]*\n(`{3,})\w*\n([^]*?)\n\2[ \t]*$/gm;
const MAX_FILES = 3;

/** Runs the tests with which a reviewer backs its findings. Those that fail are owed. A project's own file is never replaced. */
export async function owedAfter(
  review: string,
  context: Context,
  request: ChangeRequest,
  candidate: Candidate,
): Promise<OwedTest[]> {
  const offered = [...review.replaceAll('\r\n', '\n').matchAll(LEFT_TEST)].map(
    ([, path = '', , source]) => [normalize(path), `${source}\n`] as const,
  );
  const isNewTest = (path: string) =>
    !path.startsWith('.') && (isTestCode(path) || isUnreadTest(path)) && !candidate.change.pathsAfter.includes(path);
  const left = new Map(offered.filter(([path]) => isNewTest(path)).slice(0, MAX_FILES));
  if (left.size === 0) return [];
  const { withRunner } = await import('../execute.ts');
  const failing = await withRunner(context, request, candidate, (runner) =>
    runLeftTests(left, request.settings.checks, (check, edits) => runner.runInWorkspace(check, edits)),
  );
  // One that does not even load shows no fault but its own.
  return failing.flatMap(({ file, name }) => (name ? { file, name, source: left.get(file) } : []));
}
