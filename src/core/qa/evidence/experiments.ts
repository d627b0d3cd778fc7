import { totalmem } from 'node:os';
import { asExpected } from '../../errors.ts';
import { KB, MB, MINUTE } from '../../text/units.ts';
import type { ChangeRunner } from '../checks/change-runner.ts';
import { whatToGrant } from '../checks/confinement.ts';
import type { CheckResult } from '../checks/result.ts';
import { arrange } from './arrangement.ts';
import { Probes } from './code/probes.ts';
import type { Parts } from './parts.ts';
import { describeScenario, type Outcome, type Run, type Scenario, type Subject } from './scenario.ts';

const BUDGET = { timesTheChecks: 2, leastMs: 5 * MINUTE };
const MEMORY_KB = Math.floor(Math.min(4096 * MB, totalmem() / 2) / KB);
const OUT_OF_TIME: Outcome = { kind: 'not-run', cause: 'for lack of time' };

export function outcomeOf(result: CheckResult): Outcome {
  return result.status === 'timed_out'
    ? { kind: 'timed-out', afterMs: result.durationMs }
    : { kind: 'finished', result, hits: [] };
}

/** Runs scenarios for as long as the budget lasts, and keeps each with its outcome. */
export class Experiments {
  private readonly deadline: number;
  private readonly probes: Probes;

  constructor(
    private readonly runner: ChangeRunner,
    readonly parts: Parts,
    readonly runs: Run[],
    subjects: readonly Subject[],
  ) {
    const checksMs = subjects.reduce((sum, { now }) => sum + now.durationMs, 0);
    const usualMs = Math.max(BUDGET.leastMs, BUDGET.timesTheChecks * checksMs);
    this.deadline = performance.now() + (runner.request.settings.evidenceBudgetMs ?? usualMs);
    this.probes = new Probes([...parts.statements, ...parts.deleted], runner.place.reporters);
  }

  async run(scenario: Scenario, timeoutMs = Infinity): Promise<Outcome> {
    const outcome = await this.attempt(scenario, timeoutMs).catch((error: unknown): Outcome => {
      const expected = asExpected(error);
      if (!expected || this.runner.request.signal.aborted) throw error;
      return { kind: 'not-run', cause: `which could not be started: ${expected.message}` };
    });
    this.runs.push({ scenario, outcome });
    return outcome;
  }

  private async attempt(scenario: Scenario, timeoutMs: number): Promise<Outcome> {
    const { runner, parts, probes } = this;
    const { subject, tests } = scenario;
    const confinement = await runner.confinement();
    if (scenario.kind === 'mutant' && confinement.kind === 'bare')
      return { kind: 'not-run', cause: `nor any other, since ${confinement.advice}` };
    const leftMs = this.deadline - performance.now();
    if (leftMs <= 0) return OUT_OF_TIME;

    runner.request.onEvent?.({ type: 'prove', about: describeScenario(scenario) });
    const result = await runner.runExperiment(subject.check, arrange(scenario, parts, probes), {
      only: tests,
      isCold: scenario.kind === 'trace' && scenario.isCold,
      hidesMarkers: scenario.kind === 'control' && scenario.disguise.hidesMarkers,
      // A check that has no ledger may be nothing but its linter.
      skipsLinters: subject.now.ledger !== undefined,
      limits: { timeoutMs: Math.min(timeoutMs, leftMs), memoryKb: MEMORY_KB },
    });
    const outcome = outcomeOf(result);
    if (outcome.kind !== 'finished') return performance.now() >= this.deadline ? OUT_OF_TIME : outcome;
    const files = new Set([...parts.tests, ...result.failures.flatMap(({ path }) => path ?? [])]);
    const sources = [...files].map((path) => runner.change.read(path)).join('\n');
    const advice = result.status === 'passed' ? undefined : whatToGrant(confinement, result, sources);
    return { ...outcome, hits: probes.read(), advice };
  }
}
