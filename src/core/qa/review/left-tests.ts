import { normalize } from 'node:path';
import type { Change } from '../../change/change.ts';
import type { Context } from '../../context.ts';
import type { Candidate } from '../candidate.ts';
import { type OwedTest, runLeftTests } from '../evidence/owed.ts';
import { isTestCode, isUnreadTest } from '../guard/paths.ts';
import type { ChangeRequest } from '../request.ts';

const LEFT_TEST = /^[*_`\s]*TEST[*_]*:[*_`\s]*([\w@+][\w@+./-]*)[*_`\s]*\n(`{3,})\w*\n([^]*?)\n\2[ \t]*$/gm;
const MAX_FILES = 3;

/** Whether an agent may add a test at this normalized path. */
export function isNewTestFile(path: string, { pathsBefore, pathsAfter }: Change): boolean {
  const isTaken = pathsBefore.includes(path) || pathsAfter.includes(path);
  return /^[\w@+][\w@+./-]*$/.test(path) && (isTestCode(path) || isUnreadTest(path)) && !isTaken;
}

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
  const left = new Map(offered.filter(([path]) => isNewTestFile(path, candidate.change)).slice(0, MAX_FILES));
  if (left.size === 0) return [];
  const { withRunner } = await import('../execute.ts');
  const failing = await withRunner(context, request, candidate, (runner) =>
    runLeftTests(left, request.settings.checks, (check, edits) => runner.runInWorkspace(check, edits)),
  );
  // One that does not even load shows no fault but its own.
  return failing.flatMap(({ file, name }) => (name ? { file, name, source: left.get(file) } : []));
}
