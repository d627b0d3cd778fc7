import type { GuardRule } from '../rules.ts';

/** Why an assertion can't fail its test. */
export interface Flaw {
  readonly rule: GuardRule;
  readonly why: string;
}

export const FLAWS = {
  dead: { rule: 'assertion-unreachable', why: 'it is in a branch or loop that never runs' },
  cutOff: { rule: 'assertion-unreachable', why: 'the test leaves before it' },
  uncalled: { rule: 'assertion-unreachable', why: 'nothing calls the function that holds it' },
  nested: { rule: 'assertion-unreachable', why: 'its test is declared inside another' },
  caught: { rule: 'assertion-swallowed', why: 'its failure is caught and dropped' },
  late: { rule: 'assertion-swallowed', why: 'the test does not wait for it' },
  trivial: { rule: 'assertion-trivial', why: 'it holds whatever the code does' },
  hollow: { rule: 'assertion-trivial', why: 'the function that it calls checks nothing' },
} as const satisfies Record<string, Flaw>;
