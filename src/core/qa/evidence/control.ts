import { whatToGrant } from '../checks/confinement.ts';
import type { CheckResult } from '../checks/result.ts';
import { AS_CHANGED } from '../checks/change-runner.ts';
import { stemOf, testLanguageOf } from '../guard/paths.ts';
import { byKey, testKey, type TestResult, testTitle, withStatus } from '../ledger/ledger.ts';
import type { Experiments, Subject } from './experiments.ts';
import { addedText, changedLines } from './lines.ts';
import { padded } from './padding.ts';
import type { Reason } from './receipt.ts';
import type { Sides } from './sides.ts';
import type { Showing } from './without.ts';

const NODE_MARKERS = [
  'NODE_TEST_CONTEXT',
  'VITEST',
  'VITEST_WORKER_ID',
  'VITEST_POOL_ID',
  'JEST_WORKER_ID',
  'TEST',
  'NODE_ENV',
  'npm_lifecycle_event',
];
const WITHOUT_MARKERS = `Object.assign({}, process.env, { ${NODE_MARKERS.map((name) => `${name}: undefined`).join(', ')} })`;

/** The tests that are to notice when the new code is broken. */
export interface Watch {
  subject: Subject;
  /** Undefined for a check that has no ledger. */
  tests: TestResult[] | undefined;
  /** How long they take when nothing is broken. */
  durationMs: number;
}

/**
 * Runs the tests that show the change, in a workspace and with the runner's marker variables hidden from the new code.
 * Unless they pass there, their failing there meant nothing. Tests that came with the change get its code padded too.
 */
export async function runControl(
  { subject, tests: showing }: Showing,
  sides: Sides,
  experiments: Experiments,
): Promise<Watch | Reason> {
  const { check, now } = subject;
  const files = new Set([...showing.map(({ file }) => file), ...sides.tests]);
  const stems = new Set(sides.product.map(({ path }) => stemOf(path)));
  const only =
    now.ledger && withStatus(now.ledger, 'passed').filter(({ file }) => files.has(file) || stems.has(stemOf(file)));
  let last: CheckResult | undefined;
  const attempt = async (hidesMarkers: boolean, edits?: ReadonlyMap<string, string>) => {
    const experiment = { about: `${check.name} in a copy`, only, hidesMarkers };
    const result = await experiments.run(check, { ...AS_CHANGED, edits }, experiment);
    if (!result) return undefined;
    const passed = byKey(withStatus(result.ledger, 'passed'));
    const failed = byKey(withStatus(result.ledger, 'failed'));
    const isSound = only ? showing.every((test) => passed.has(testKey(test))) : result.status === 'passed';
    const watch = { subject, tests: only?.filter((test) => passed.has(testKey(test))), durationMs: result.durationMs };
    last = result;
    return { watch: isSound && watch, failing: showing.filter((test) => failed.has(testKey(test))) };
  };
  // A task's own check, or a test that was there before, may well be about the text.
  const selfMade = subject.isOwn ? [] : showing.filter(({ file }) => sides.tests.includes(file));
  const unmarked = hiddenFromNode(sides);
  const disguised = selfMade.length > 0 ? await attempt(true, await withPadding(sides, unmarked)) : undefined;
  if (disguised?.watch) return disguised.watch;
  const hidden = (await attempt(true, unmarked))?.watch;
  const reader = disguised?.failing.find((test) => selfMade.includes(test));
  if (hidden && reader)
    return {
      kind: 'suspect',
      message: `${testTitle(reader)} checks the text of the new code: it fails when only the layout is changed.`,
    };
  if (hidden) return hidden;
  const readsVariables = sides.product.some((file) => addedText(file).some(({ text }) => /env/i.test(text)));
  if (hidden === false && readsVariables && (await attempt(false))?.watch)
    return {
      kind: 'runner-detected',
      message: `${check.name} passes only while the new code can see the test runner's variables.`,
    };
  const why = hidden === false ? 'does not pass in a workspace' : 'ran out of time in a workspace';
  const { runner } = experiments;
  const tests = [...files].map((path) => runner.change.read(path)).join('\n');
  const grant = hidden === false && last ? whatToGrant(await runner.confinement(), last, tests) : '';
  return { kind: 'not-run', message: `${check.name} ${why}, so nothing could be shown there. ${grant}`.trim() };
}

async function withPadding({ product, files }: Sides, edits: Map<string, string>): Promise<Map<string, string>> {
  const all = new Map(edits);
  for (const file of product) {
    const whole = edits.get(file.path) ?? files.find(({ path }) => path === file.path)?.after;
    const text = whole && (await padded(file.path, whole, changedLines(file).added));
    if (text) all.set(file.path, text);
  }
  return all;
}

/** Node's runners read these variables themselves, so they are hidden in the new lines and not in the process. */
function hiddenFromNode({ product, files }: Sides): Map<string, string> {
  const scripts = files.filter(
    (file) => testLanguageOf(file.path) === 'javascript' && product.some(({ path }) => path === file.path),
  );
  return new Map(
    scripts.flatMap((file) => {
      const { added } = changedLines(file);
      const hide = (line: string) =>
        line.replace(
          /(?<![\w.])(?:globalThis\.)?(?:process\??|import\.meta)\.env\b(?![\w.[\]'"]* ?=[^=])/g,
          WITHOUT_MARKERS,
        );
      const text = file.after
        ?.split('\n')
        .map((line, index) => (added.has(index + 1) ? hide(line) : line))
        .join('\n');
      return text && text !== file.after ? [[file.path, text] as const] : [];
    }),
  );
}
