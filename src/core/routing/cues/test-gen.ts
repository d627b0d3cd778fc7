import type { Cues } from './types.ts';

export const testGen: Cues = {
  openings: `
    test, cover, fuzz, mock, assert, unit test, verify, tests, specs, spec out, cases for, exercise, pin,
    check … with … fake|mock, add case, lock in|down, prove … works|holds|never, throw … inputs, stress test,
    make sure … tested|covered|exercised`,
  decisive: `
    write|add|create|generate|need|want|give|backfill|author|extend|expand|missing … test|spec|testcase|tets|doctest,
    unit|integration|e2e|regression|snapshot|smoke|acceptance|contract|characterization|golden|fuzz|load|component|playwright|cypress|jest|vitest|pytest|junit|rspec test|spec|suite,
    test coverage|case, untested, property based|test, pin|lock … behavior|behaviour,
    add|write|more|generate … cases|assertions, not tested|covered, add|need … coverage|e2e`,
  strong: `
    write|add|create|generate|need|want|give|backfill|author|build|extend|expand|missing … test|spec|testcase,
    end to end test|spec, table driven, test|spec for|that|covering|around|case|suite|coverage|proving, coverage,
    uncovered, parametrize|parameterized, tdd, has|have|are no|zero … test|spec, lacks … test, under test, happy path,
    mutation testing, gherkin, fuzz target|harness, pin|lock down|in … behavior|behaviour, never … exercised|tested,
    doctest, tets, e2e, pytest, jest, vitest, rspec, junit, cypress, playwright, xunit, nunit, phpunit,
    nothing … checks|tests|covers|exercises|exercising|verifies|asserts, fake clock|timer, with tests|specs,
    failing test|tests first, table test, assertion, fixture, k6, mock|mocks … and|for, edge case, tests|specs,
    test that|it|this|whether, never … again, tested,
    xctest|testng|spock|kotest|ava|jasmine|karma|gtest|googletest|catch2|exunit|minitest|unittest|mocha|bats|espresso|detox|httptest|supertest|testcontainers|mockito|quickcheck|proptest|cucumber|selenium|locust,
    golden file|files|master, hypothesis … strategies|properties|test, assert, add … case where|when|for,
    describe|it block|blocks, mutation score, bdd, scenarios, exercised, fuzzer|fuzzing, fake timer|timers,
    test plan|data|double|harness|file, invariant|invariants, testing library, safety net,
    error|failure|sad|unhappy path|branch, guard against … regression, tests|specs for|on|around|that,
    as|with|in test, regression|passing|failing|negative case|cases, fast check, widget test, inputs and … outputs,
    snapshot … so|rendered|output`,
  fair: `
    mocha, minitest, unittest, testify, mockito, selenium, cucumber, hypothesis, quickcheck, proptest, supertest,
    testcontainers, msw, test, spec, mock, edge|corner|boundary case|value|condition, cover, exercise, fuzz, suite,
    scenario, factories, negative case, exercising, stubbed|mocked, regress, cases, round trip`,
  weak: `
    verify, prove, fake, spy, case, branch, check that, make sure, ensure, catch, expect, invalid`,
  files: /[._-](test|spec)\.\w+$|(^|\/)(test_|(tests?|specs?|__tests__|e2e)\/)/,
  shapes: /\b(without|no|zero) (any |a single )?(unit )?(tests?|specs?)\b/i,
};
