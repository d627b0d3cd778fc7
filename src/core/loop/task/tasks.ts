import { isDeepStrictEqual } from 'node:util';
import { addDetails } from '../../plan/edit.ts';
import { findTask, type Plan, type Task } from '../../plan/plan.ts';
import type { OwedTest } from '../../qa/evidence/owed.ts';
import { type Exam, examFor, isWithdrawn, type Words } from '../../qa/exam/exam.ts';
import { testKey } from '../../qa/ledger/ledger.ts';
import { oneLine } from '../../text/printable.ts';
import { afterSetback, detailsFingerprint, fingerprint, freshProgress } from './progress.ts';
import type { Attempt, Block, Claim, Pass, Receipt, TaskRecord, Terms, Whereabouts, Work } from './record.ts';
import { recordIn, type Records, type RecordStore, withPhase, withPhaseBegun, withRecord } from './records.ts';

const ATTEMPTS_KEPT = 4;

/** Why a task is not done yet. */
export interface Setback {
  /** A few words, for the user. */
  reason: string;
  /** The first tests that failed, each with its error. */
  failures?: string[];
  /** For the next turn. */
  feedback: string;
  /** The allowances that would let through what the guard found. */
  allow?: string[];
  /** Who fell short, and in which turn. A merge that fails is nobody's fault. */
  by?: Pick<Claim, 'agent' | 'turn'>;
  /** The same feedback again would mean that the agent is getting nowhere, even if it changes files. */
  repeatable?: boolean;
  /** All that it lacks is a test. The turn that adds one is no iteration. */
  wantsTest?: boolean;
  /** The failing tests that a reviewer left, or upheld. */
  owes?: OwedTest[];
}

/**
 * The transitions of a task. Each saves its record, and its mark in the plan, before it returns.
 *
 *   open -start-> working -claim-> claimed -pass, finish-> done -undo-> skipped
 *    ^             |   ^-- setBack ---'
 *    '- answer - blocked                            any but done -skip-> skipped
 */
export class Tasks {
  constructor(private readonly store: RecordStore) {}

  get plan(): Plan {
    return this.store.read().plan;
  }

  task(key: string): Task {
    const task = findTask(this.plan, this.record(key).races_for ?? key);
    if (!task) throw new Error(`the task ${key} is not in the plan`);
    return task;
  }

  record(key: string): TaskRecord {
    return recordIn(this.store.read(), key);
  }

  /** The tests that finished tasks wrote to fail first. */
  writtenToFail(): OwedTest[] {
    return this.store.read().tasks.flatMap(({ state }) => (state.status === 'done' && state.owes) || []);
  }

  /** A task that has been started before keeps its work, its terms, and any claim or pass. */
  start(key: string, { commit, tree }: Pick<Work, 'commit' | 'tree'>, terms?: Terms): void {
    const phase = { label: this.task(key).phase, base: tree, terms: terms && { ...terms, checks: [] } };
    this.store.edit((records) =>
      withRecord(withPhaseBegun(records, phase), key, (record) => ({
        state: record.pass
          ? { status: 'claimed', claim: record.pass.claim }
          : record.state.status === 'claimed'
            ? record.state
            : { status: 'working' },
        work: record.work ?? { commit, base: tree, tree, conflicts: [] },
        progress: record.work ? record.progress : { ...record.progress, seen: [tree] },
        terms: record.terms ?? terms,
        whereabouts: undefined,
      })),
    );
  }

  claim(key: string, claim: Claim): void {
    this.change(key, () => ({ state: { status: 'claimed', claim } }));
  }

  pass(key: string, pass: Pass): void {
    this.change(key, () => ({ pass }));
  }

  setBack(key: string, { reason, feedback, allow = [], by, repeatable, wantsTest, owes = [] }: Setback): void {
    this.change(key, ({ work, progress, attempts, ...record }) => {
      const signs = [work?.tree ?? '', ...(repeatable ? [fingerprint(feedback)] : [])];
      return {
        state: { status: 'working' },
        pass: undefined,
        whereabouts: undefined,
        setback: { feedback, allow, is_free: wantsTest },
        asked_for_test: record.asked_for_test || wantsTest,
        owes: [...new Map([...(record.owes ?? []), ...owes].map((test) => [testKey(test), test])).values()],
        progress: by ? afterSetback(progress, by.agent, signs) : progress,
        attempts: attempts.map((each) => (each === attempts.at(-1) ? { ...each, failed: reason } : each)),
      };
    });
  }

  block(key: string, cause: Block['cause'], reason: string): void {
    const state = { status: 'blocked', cause, reason, fingerprint: detailsFingerprint(this.task(key)) } as const;
    this.change(key, () => ({ state }));
  }

  /** What was in its way has gone. */
  unblock(key: string): void {
    const { state } = this.record(key);
    if (state.status === 'blocked' && state.cause === 'in_the_way')
      this.change(key, () => ({ state: { status: 'open' } }));
  }

  /** The answer goes under the task, where its workers and reviewers read it. */
  answer(key: string, text: string): void {
    const { state } = this.record(key);
    const question =
      state.status === 'blocked' && state.cause === 'question' ? [`- question: ${oneLine(state.reason)}`] : [];
    this.reopen(key, [...question, `- answer: ${oneLine(text)}`]);
  }

  /** An allowance for a task that is not blocked counts from its next gate. */
  allow(key: string, allowances: readonly string[]): void {
    const details = allowances.map((allowance) => `- allow: ${oneLine(allowance)}`);
    const { state } = this.record(key);
    if (state.status === 'blocked' && state.cause === 'stuck') this.reopen(key, details);
    else this.store.edit((records) => ({ ...records, plan: addDetails(records.plan, key, details) }));
  }

  finish(key: string, receipt: Receipt): void {
    const { state, terms } = this.record(key);
    const author = state.status === 'claimed' ? [state.claim.agent] : [];
    const cleared = {
      attempts: [],
      progress: freshProgress(),
      work: undefined,
      pass: undefined,
      setback: undefined,
      terms: undefined,
      owes: undefined,
      exam: undefined,
    };
    this.store.edit((records) =>
      withPhase(
        withRecord(records, key, () => ({ ...cleared, state: { status: 'done', ...receipt } })),
        this.task(key).phase,
        (phase) => ({
          authors: [...phase.authors.filter((name) => !author.includes(name)), ...author],
          terms: phase.terms && terms ? joinTerms(phase.terms, terms) : phase.terms,
        }),
      ),
    );
  }

  skip(key: string): void {
    this.change(key, () => ({ state: { status: 'skipped' } }));
  }

  /** `commit` has taken the task's change back. */
  undo(key: string, commit: string): void {
    this.change(key, () => ({ state: { status: 'skipped', undone_by: commit } }));
  }

  /** Gives one agent's attempt at a task a record of its own, and returns its key. */
  enter(key: string, agent: string): string {
    const own = `${key} (${agent})`;
    this.change(own, ({ spent }) => ({
      ...this.record(key),
      key: own,
      races_for: key,
      spent,
      branch: undefined,
      exam: undefined,
    }));
    return own;
  }

  /** The winner's work, if there is one, becomes the task's. All that the attempts have spent does. */
  settleRace(key: string, winner: string | undefined, why: string | undefined): void {
    const attempts = this.store.read().tasks.filter(({ races_for }) => races_for === key);
    const { spent, exam } = this.record(key);
    if (winner) this.change(key, () => ({ ...this.record(winner), key, races_for: undefined, race: why, spent, exam }));
    for (const attempt of attempts) this.noteSpending(key, attempt.spent);
    this.store.edit((records) => ({ ...records, tasks: records.tasks.filter(({ races_for }) => races_for !== key) }));
  }

  // What follows adds to a record, in whatever state it is.

  noteWork(key: string, work: Work): void {
    this.change(key, ({ pass }) => ({ work, pass: pass && { ...pass, commit: undefined } }));
  }

  notePass(key: string, more: Partial<Pass>): void {
    this.change(key, ({ pass }) => ({ pass: pass && { ...pass, ...more } }));
  }

  noteExam(key: string, exam: Exam): void {
    this.change(key, () => ({ exam }));
  }

  /** Drops what no longer stands of a task's exam, now that the user's words are these. Returns the tests that it owed for that. */
  reviseExam(key: string, words: Words): OwedTest[] {
    const { races_for: own = key, owes = [] } = this.record(key);
    const { exam: before } = this.record(own);
    if (!before) return [];
    const exam = examFor(before, words);
    if (!isDeepStrictEqual(exam, before)) this.noteExam(own, exam);
    return owes.filter((test) => isWithdrawn(exam, test));
  }

  /** Its worker is told of these tests no more. `work` is without them. */
  withdraw(key: string, tests: readonly OwedTest[], work = this.record(key).work): void {
    const feedback =
      "The user's words have changed since, so the tests that it failed are withdrawn. Read the task again.";
    const isLeft = (owed: OwedTest) => !tests.some((test) => testKey(test) === testKey(owed));
    this.change(key, ({ owes, setback }) => ({
      work,
      owes: owes?.filter(isLeft),
      setback: setback && { ...setback, feedback },
    }));
  }

  noteEvidence(key: string, evidence: Receipt['evidence']): void {
    this.change(key, ({ state }) => (state.status === 'done' ? { state: { ...state, evidence } } : {}));
  }

  noteWhereabouts(key: string, whereabouts: Whereabouts): void {
    this.change(key, () => ({ whereabouts }));
  }

  noteBranch(key: string, branch: string | undefined, tip: string | undefined): void {
    this.change(key, () => ({ branch, branch_tip: tip }));
  }

  /** What a turn offers for the commit stands until a later one offers something else. */
  noteAttempt(key: string, attempt: Attempt, offer: Pick<TaskRecord, 'subject' | 'explanation'>): void {
    this.change(key, (record) => ({
      attempts: [...record.attempts, attempt].slice(-ATTEMPTS_KEPT),
      subject: offer.subject ?? record.subject,
      explanation: offer.explanation ?? record.explanation,
    }));
  }

  noteSpending(key: string, more: TaskRecord['spent']): void {
    this.change(key, ({ spent }) => ({
      spent: {
        turns: spent.turns + more.turns,
        tokens: spent.tokens + more.tokens,
        cost_usd: spent.cost_usd + more.cost_usd,
        unpriced_calls: spent.unpriced_calls + more.unpriced_calls,
      },
    }));
  }

  /** The user has changed what the task says, so what went before is no sign of being stuck. */
  private reopen(key: string, details: readonly string[]): void {
    const progress = freshProgress();
    this.store.edit((records) => {
      const told: Records = { ...records, plan: addDetails(records.plan, key, details) };
      const reopened = withRecord(told, key, () => ({ state: { status: 'open' }, progress }));
      return withPhase(reopened, this.task(key).phase, () => ({ progress }));
    });
  }

  private change(key: string, change: (record: TaskRecord) => Partial<TaskRecord>): void {
    this.store.edit((records) => withRecord(records, key, change));
  }
}

/** A phase is held to its tasks' checks, and has their allowances. */
function joinTerms({ settings, checks }: Terms, task: Terms): Terms {
  const allowed = [...settings.allow, ...task.settings.allow].map((each) => [JSON.stringify(each), each] as const);
  return { settings: { ...settings, allow: [...new Map(allowed).values()] }, checks: [...checks, ...task.checks] };
}
