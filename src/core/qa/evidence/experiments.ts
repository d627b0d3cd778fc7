import { totalmem } from 'node:os';
import { KB, MB, MINUTE } from '../../text/units.ts';
import type { Check } from '../checks/check.ts';
import type { CheckResult } from '../checks/result.ts';
import type { ChangeRunner } from '../checks/change-runner.ts';
import type { Arrangement } from '../checks/change-runner.ts';
import type { Orders } from '../ledger/reporters.ts';

const DEFAULT_BUDGET = 5 * MINUTE;
const MEMORY_KB = Math.floor(Math.min(4096 * MB, totalmem() / 2) / KB);

/** A check, and how it does on the change and at the base. */
export interface Subject {
  check: Check;
  now: CheckResult;
  base: CheckResult | undefined;
  /** It is the task's own. */
  isOwn: boolean;
}

export interface Experiment extends Orders {
  /** What is being tried, for the person who waits and for the receipt. */
  about: string;
  timeoutMs?: number;
}

/** Runs experiments for as long as the budget lasts, and notes what it leaves out. */
export class Experiments {
  readonly notTried: string[] = [];
  private readonly deadline: number;

  constructor(readonly runner: ChangeRunner) {
    this.deadline = performance.now() + (runner.request.settings.evidenceBudgetMs ?? DEFAULT_BUDGET);
  }

  get leftMs(): number {
    return this.deadline - performance.now();
  }

  /** Undefined if the budget ran out. */
  async run(
    check: Check,
    arrangement: Arrangement,
    { about, timeoutMs = Infinity, ...orders }: Experiment,
  ): Promise<CheckResult | undefined> {
    const { leftMs, runner } = this;
    const limits = { timeoutMs: Math.min(timeoutMs, leftMs), memoryKb: MEMORY_KB };
    if (leftMs > 0) runner.request.onEvent?.({ type: 'prove', about });
    const result = leftMs > 0 ? await runner.runExperiment(check, arrangement, { ...orders, limits }) : undefined;
    if (result && !(result.status === 'timed_out' && leftMs < timeoutMs)) return result;
    this.notTried.push(`${about}, for lack of time`);
    return undefined;
  }
}
