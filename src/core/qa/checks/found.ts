import { oneLine } from '../../text/printable.ts';
import type { Gap } from '../gap.ts';
import { uncoveredCode } from '../projects/coverage.ts';
import type { Project } from '../projects/project.ts';
import { describeCheck } from '../report.ts';
import { type Check, mayRunTests } from './check.ts';
import type { CheckResult, Failure } from './result.ts';

/** A check, with how it did on the change and at the base. */
export interface Compared {
  check: Check;
  result: CheckResult;
  base?: CheckResult;
}

/**
 * Nobody asked for a check that Polaris found. One that does not work here, with or without the change, is a gap,
 * unless that would leave the change untested.
 */
export function setAsideUnusable(
  all: readonly Compared[],
  checkout: Project,
  changed: readonly string[],
): { checks: CheckResult[]; gaps: Gap[] } {
  const working = all.filter((each) => !cannotRun(each)).map(({ check }) => check);
  const testing = working.filter(mayRunTests);
  const isNeeded = (check: Check) => {
    if (!mayRunTests(check)) return working.length === 0;
    const untested = (checks: readonly Check[]) => uncoveredCode(checkout, checks, changed)[0]?.paths.length ?? 0;
    return testing.length === 0 || untested(testing) > untested([...testing, check]);
  };

  const [checks, gaps]: [CheckResult[], Gap[]] = [[], []];
  for (const each of all) {
    const { check, result } = each;
    const [paths, outcome] = [[check.cwd ?? '.'], describeCheck({ ...result, atBase: undefined })];
    if (cannotRun(each) && !isNeeded(check)) {
      const kind = mayRunTests(check) ? 'project-unchecked' : 'check-not-run';
      const said = oneLine(
        result.output.split('\n').findLast((line) => /not found|No module|error/i.test(line)) ?? '',
        150,
      );
      gaps.push({ kind, message: `${check.name} ${outcome}${said && `: ${said}`}`, paths });
    } else if (isTolerated(each) && testing.length > 0) {
      checks.push({ ...result, isAdvisory: true });
      const message = `${check.name} is a guess of Polaris's that does not pass at the base either, so it fails nothing`;
      gaps.push({ kind: 'failures-ignored', message, paths });
    } else checks.push(result);
  }
  return { checks, gaps };
}

function cannotRun({ check, result: { status, atBase, ledger } }: Compared): boolean {
  if (!check.found || atBase === 'passed' || atBase === 'different') return false;
  if (ledger?.tests.some(({ name, status }) => name && status !== 'skipped')) return false;
  const isBrokenGuess = status === 'failed' && check.found.isGuess && mayRunTests(check);
  return status === 'missing' || (atBase === 'same' && (status === 'no_tests' || isBrokenGuess));
}

/** A project that lives with a guessed linter's complaints of some kind is not held to that linter for more of them. */
function isTolerated({ check, result, base }: Compared): boolean {
  if (!check.found?.isGuess || mayRunTests(check) || result.status !== 'failed') return false;
  const kinds = new Set(base?.failures.map(kindOf));
  return (
    result.atBase === 'same' || (base?.status === 'failed' && result.failures.every((each) => kinds.has(kindOf(each))))
  );
}

/** mypy's or ruff's code for it, else its words. */
function kindOf({ text }: Failure): string {
  const words = text.replace(/^\S+: /, '');
  return /\[[a-z-]+\]$|^[A-Z]+\d+/.exec(words)?.[0] ?? words;
}
