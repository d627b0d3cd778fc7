import { groupBy } from '../../text/group.ts';
import { listSome } from '../../text/units.ts';
import type { Finding } from '../finding.ts';
import type { Judgement } from '../guard/find.ts';
import { testLanguageOf } from '../guard/paths.ts';
import { finding } from '../guard/rules.ts';
import { type Ledger, leafName, testKey, type TestResult } from '../ledger/ledger.ts';
import { hasRun, isBareFile, type LedgerPair, type Loss, tally } from '../ledger/losses.ts';

// Where there is a ledger, it says which tests were lost or skipped. The guard, which only reads, says why.

const MAX_NAMED = 20;
const MAY_FAIL = /assert|expect|should|throw|exit/i;
const WRITTEN = /(?:def|fn|func|void) (\p{IDC}+)\(|\b(?:it|test)[\w.]*[ (]\s*(["'`])(.*?)\2/gu;

export interface Circumstances {
  changed: ReadonlySet<string>;
  /** Its `oldTests` are undefined if it did not run. */
  guard: Pick<Judgement, 'findings' | 'oldTests'>;
  /** A file's text, with the change. */
  read: (path: string) => string;
  /** A changed file's text at the base. */
  readOld?: (path: string) => string | undefined;
}

/** The guard's findings as the ledgers leave them, and the losses that only the ledgers show. */
export function accountForTests(
  pairs: readonly LedgerPair[],
  circumstances: Circumstances,
): { guarded: Finding[]; lost: Finding[] } {
  const facts = factsOf(pairs, circumstances);
  return {
    guarded: circumstances.guard.findings.map((found) => overrule(found, facts)),
    lost: [...facts.lostIn].flatMap(([file, losses]) => findingsIn(file, losses, facts, circumstances)),
  };
}

/** A test with all its cases, by the name that it has in its source. */
const keyOf = (file: string, name = '') => testKey({ file, name });
const ownKey = (test: TestResult) => keyOf(test.file, leafName(test));

type Facts = ReturnType<typeof factsOf>;

function factsOf(pairs: readonly LedgerPair[], { guard, read, readOld }: Circumstances) {
  const withoutHelpers = (ledger: Ledger, textOf: (path: string) => string): Ledger => ({
    ...ledger,
    tests: ledger.tests.filter((test) => !isBareFile(test) || MAY_FAIL.test(textOf(test.file))),
  });
  const { lost, gained } = tally(
    pairs.map(({ check, now, base }) => ({
      check,
      now: withoutHelpers(now, read),
      base: withoutHelpers(base, (path) => readOld?.(path) ?? read(path)),
    })),
  );
  const [now, base] = [pairs.flatMap((pair) => pair.now.tests), pairs.flatMap((pair) => pair.base.tests)];
  const idle = new Set(
    guard.findings.filter(({ rule }) => rule === 'test-ineffective').map(({ path, test }) => keyOf(path, test)),
  );
  const [running, before] = [new Set(now.filter(hasRun).map(ownKey)), new Set(base.map(ownKey))];
  const fresh = gained.filter((test) => !idle.has(ownKey(test)));
  const namesIn = (tests: readonly TestResult[]) =>
    new Map([...groupBy(tests, ({ file }) => file)].map(([file, own]) => [file, [...new Set(own.map(leafName))]]));
  return {
    running,
    before,
    listed: new Set(now.map(ownKey)),
    ranIn: groupBy(now.filter(hasRun), ({ file }) => file),
    lostIn: groupBy(lost, ({ test }) => test.file),
    lostAs: groupBy(lost, ({ test }) => ownKey(test)),
    gainedIn: groupBy(fresh, ({ file }) => file),
    goneNames: namesIn(lost.map(({ test }) => test).filter((test) => !running.has(ownKey(test)))),
    newNames: namesIn(fresh.filter((test) => !before.has(ownKey(test)))),
    oldNames: namesIn(base),
    readIn: guard.oldTests && groupBy(guard.oldTests, ({ path }) => path),
    told: groupBy(
      guard.findings.filter(({ rule }) => /^(?:test-(?!ineffective)|run-)/.test(rule)),
      ({ path }) => path,
    ),
    toldNames: new Set(
      guard.findings.flatMap(({ rule, test }) => (/^test-(?:removed|retired)/.test(rule) && test) || []),
    ),
  };
}

/** An error of the guard's is a warning where the ledgers show that no test was lost by it. */
function overrule(found: Finding, { running, before, listed, lostAs, goneNames, newNames, readIn }: Facts): Finding {
  const { rule, severity, path, test, message } = found;
  if (severity !== 'error' || test === undefined) return found;
  const key = keyOf(path, test);
  const losses = lostAs.get(key) ?? [];
  const warning = (why: string): Finding => ({ ...found, severity: 'warning', message: `${message} ${why}` });
  // An old test that the base's ledger does not have may have run under the names of its cases.
  const isAccounted = running.has(key) || before.has(key) || !readIn?.get(path)?.some(({ name }) => name === test);
  if (rule === 'test-skipped' && listed.has(key) && losses.length === 0 && isAccounted)
    return warning(running.has(key) ? 'It ran here.' : 'It did not run at the base either.');
  if (rule === 'test-undiscovered' && running.has(key)) return warning('Yet it ran here.');
  const successors = newNames.get(path) ?? [];
  const isReplaced =
    rule === 'test-removed' &&
    !listed.has(key) &&
    losses.length > 0 &&
    losses.every((loss) => loss.test.status === 'passed') &&
    successors.length >= (goneNames.get(path)?.length ?? 0);
  return isReplaced
    ? warning(`In its place runs ${listSome(successors.slice(0, 4).map((name) => `"${name}"`))}.`)
    : found;
}

function findingsIn(file: string, losses: readonly Loss[], facts: Facts, { changed, read }: Circumstances): Finding[] {
  const told = facts.told.get(file) ?? [];
  // A person has been given the cause, and may have allowed it.
  if (told.some(({ severity, allowed }) => severity === 'error' || allowed)) return [];
  const toldOf = new Set(told.map(({ test }) => test));
  const isChanged = changed.has(file);
  const ran = facts.ranIn.get(file) ?? [];
  const lines = new Set(isChanged ? [] : ran.map(({ line }) => line));
  const written = new Set([...read(file).matchAll(WRITTEN)].map(([, name, , title]) => name ?? title));
  const isOutnumbered = losses.filter(({ isSkipped }) => !isSkipped).length <= (facts.gainedIn.get(file)?.length ?? 0);
  const guarded = facts.readIn && new Map(facts.readIn.get(file)?.map(({ name, heir }) => [name, heir]));
  const isReadable = isChanged && (guarded ? guarded.size > 0 : testLanguageOf(file) !== undefined);
  // A title that is computed as the tests run may stand for any of them.
  const titles = new Set(facts.oldNames.get(file));
  const hasComputedTitle = [...(guarded?.keys() ?? [])].some((name) => !titles.has(name));

  const severityOf = ({ test, isSkipped }: Loss): Finding['severity'] | undefined => {
    const name = leafName(test);
    if (isSkipped) return 'error';
    // A test that was inherited is removed in another file than it ran in.
    if (toldOf.has(name) || (!written.has(name) && facts.toldNames.has(name))) return undefined;
    // Gradle reports nothing for a module that is up to date.
    if (test.runner === 'gradle' && !isChanged && ran.length === 0) return undefined;
    // A table's cases may come from the code under test.
    const isCase =
      facts.running.has(ownKey(test)) || (test.line && lines.has(test.line)) || test.name.startsWith('doctest');
    const heir = guarded?.get(name);
    const isStranded = written.has(name) || (heir && heir.path !== file && !facts.ranIn.has(heir.path));
    if (isStranded && !isCase) return 'error';
    if (isOutnumbered) return undefined;
    if (!isCase && !isReadable) return 'error';
    return guarded?.has(name) || hasComputedTitle ? undefined : 'warning';
  };

  return losses
    .flatMap((loss): Finding | [] => {
      const severity = severityOf(loss);
      const { check, test, isSkipped } = loss;
      const message = `"${test.name}" ran at the base, and ${isSkipped ? 'is skipped now' : 'no longer runs'}.`;
      const place = { path: file, line: test.line ?? 1, test: leafName(test) };
      return severity
        ? { ...finding(isSkipped ? 'test-skipped' : 'test-removed', place, message), severity, check }
        : [];
    })
    .sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'))
    .slice(0, MAX_NAMED);
}
