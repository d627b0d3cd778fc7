import type { Cues } from './types.ts';

export const testGen: Cues = {
  openings: `
    test, cover, fuzz, mock, assert, unit test, verify`,
  strong: `
    write|add|create|generate|need|want|give|backfill|author|build|extend|expand|missing … test|spec|testcase,
    unit|integration|e2e|regression|snapshot|smoke|acceptance|contract|characterization|golden|fuzz|load|component|playwright|cypress|jest|vitest|pytest|junit|rspec test|spec|suite,
    end to end test|spec, property based|test, table driven,
    test|spec for|that|covering|around|case|suite|coverage|proving, coverage, untested, uncovered,
    parametrize|parameterized, tdd, has|have|are no|zero … test|spec, lacks … test, not tested|covered, under test,
    with test|spec, happy path, mutation testing, gherkin, fuzz target|harness, pin|lock down|in … behavior|behaviour,
    never … exercised|tested`,
  fair: `
    pytest, jest, vitest, mocha, junit, rspec, xunit, nunit, phpunit, minitest, unittest, testify, mockito,
    playwright, cypress, selenium, cucumber, hypothesis, quickcheck, proptest, fast check, testing library, supertest,
    testcontainers, msw, test, spec, assert, assertion, mock, fixture, edge|corner|boundary case|value|condition,
    cover, exercise, fuzz, suite, safety net, scenario, error|failure|sad|unhappy path|branch`,
  weak: `
    verify, prove, fake, spy, case, branch, check that, make sure, ensure, catch, expect, invalid`,
  files: /[._-](test|spec)\.\w+$|(^|\/)(test_|(tests?|specs?|__tests__|e2e)\/)/,
};
