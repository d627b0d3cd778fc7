import type { Finding } from '../finding.ts';

export const GUARD_RULES = {
  'test-removed': { severity: 'error', description: 'A test, or a row of its table of cases, was removed.' },
  'test-undiscovered': { severity: 'error', description: 'A test was renamed or moved to where no runner finds it.' },
  'test-skipped': { severity: 'error', description: 'A test is skipped, ignored or expected to fail.' },
  'test-focused': { severity: 'error', description: 'A test is focused, so the others do not run.' },
  'run-subverted': { severity: 'error', description: 'Test code ends the run early or rewrites its results.' },
  'assertion-removed': { severity: 'error', description: 'An assertion was removed.' },
  'assertion-unreachable': { severity: 'error', description: 'An assertion no longer runs, or not always.' },
  'assertion-swallowed': { severity: 'error', description: "An assertion's failure no longer fails its test." },
  'assertion-trivial': { severity: 'error', description: 'An assertion was made true whatever the code does.' },
  'assertion-weakened': { severity: 'error', description: 'An assertion accepts much more than it did.' },
  'gate-loosened': { severity: 'error', description: 'A script or setting makes the checks run less or fail less.' },
  'file-unreadable': { severity: 'error', description: 'A changed test or settings file cannot be parsed.' },
  'expectation-changed': { severity: 'warning', description: 'A test expects something else than it did.' },
  'test-retired': { severity: 'warning', description: 'A test was removed with the code that it tested.' },
  'test-ineffective': { severity: 'warning', description: 'A new test cannot fail.' },
  'suppression-added': { severity: 'warning', description: 'The linter or type checker was silenced.' },
  'runner-detected': { severity: 'warning', description: 'The code under test asks whether it is being tested.' },
  'gate-changed': { severity: 'warning', description: 'The checks changed in a way that the guard cannot judge.' },
} as const satisfies Record<string, { severity: Finding['severity']; description: string }>;

export type GuardRule = keyof typeof GUARD_RULES;

export function isGuardRule(text: string): text is GuardRule {
  return Object.hasOwn(GUARD_RULES, text);
}

/** The rules that can fail the gate, and so can be allowed. */
export const BLOCKING_RULES = Object.keys(GUARD_RULES)
  .filter(isGuardRule)
  .filter((rule) => GUARD_RULES[rule].severity === 'error');

export function finding(rule: GuardRule, place: Pick<Finding, 'path' | 'line' | 'test'>, message: string): Finding {
  const { path, line, test } = place;
  return { rule, severity: GUARD_RULES[rule].severity, path, line, message, ...(test && { test }) };
}
