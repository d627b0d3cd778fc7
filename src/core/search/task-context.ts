import { posix } from 'node:path';
import { PLAN_FILE } from '../config/locations.ts';
import type { IndexRun } from '../indexing/events.ts';
import { moduleName } from '../indexing/module-name.ts';
import { oneLine } from '../text/printable.ts';
import type { Context } from '../context.ts';
import { renderHits } from './context.ts';
import { type Hit, labelOf, lineOf } from './hit.ts';
import { roleOf } from './roles.ts';
import { searchCode } from './search.ts';

const CANDIDATES = 120;
/** A worker can open any file. So it is shown little, and told where to look. */
const SHOWN = { excerpts: 3, tokens: 750, signatures: 14, tests: 3 };

/** Where a task will probably be done, for a worker's prompt. `text` is the task, and how it last failed. */
export async function taskContext(context: Context, text: string, run: IndexRun): Promise<string> {
  if (!text.trim()) return '';
  const hits = await searchCode(context, { ...run, query: text, limit: CANDIDATES, perFile: 2 });
  // People leave the ending off a README or a CHANGELOG.
  const nameOf = (path: string) => /^[A-Z]{4,}(?=\.|$)/.exec(path)?.[0] ?? posix.basename(path);
  const isNamed = ({ path }: Hit) => path !== PLAN_FILE && /[.A-Z]/.test(nameOf(path)) && text.includes(nameOf(path));
  const isTest = ({ path }: Hit) => roleOf(path) === 'test';
  const code = hits.filter((hit) => !isTest(hit) && (isNamed(hit) || roleOf(hit.path) === 'source'));

  const shown = code.slice(0, SHOWN.excerpts);
  const others = firstOfEachFile([...shown, ...code.filter(isNamed), ...code]).filter((hit) => !shown.includes(hit));
  const isTheirs = (test: Hit) => isNamed(test) || shown.some(({ path }) => test.path.includes(moduleName(path)));
  const tests = hits.filter(isTest);
  return [
    renderHits(shown, SHOWN.tokens),
    listed('Also worth a look, or reusing', others.slice(0, SHOWN.signatures)),
    listed('Tests', firstOfEachFile([...tests.filter(isTheirs), ...tests]).slice(0, SHOWN.tests)),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function firstOfEachFile(hits: readonly Hit[]): Hit[] {
  return hits.filter((hit, place) => hits.findIndex(({ path }) => path === hit.path) === place);
}

function listed(title: string, hits: readonly Hit[]): string {
  const item = (hit: Hit) => (hit.name ? `${hit.path}:${hit.headLine} ${lineOf(hit, hit.headLine)}` : labelOf(hit));
  return hits.length > 0 ? [`### ${title}`, ...hits.map((hit) => `- ${oneLine(item(hit), 160)}`)].join('\n') : '';
}
