import { applyDeltas, diffTrees } from '../../git/deltas.ts';
import { isTestPath } from '../../change/test-files.ts';
import { withStatus } from '../../qa/ledger/ledger.ts';
import { checksToMend } from '../../qa/report.ts';
import { callGate } from '../gate/call.ts';
import { filesOf, type Job, workOf } from '../run/job.ts';

export function isProven({ run, key }: Job): boolean {
  return run.tasks.record(key).pass?.evidence.level === 'proven';
}

function unmetBy({ run, key }: Job): number {
  const { examined, requirements = [] } = run.tasks.record(key).pass?.evidence ?? {};
  return examined ? requirements.filter(({ status }) => status !== 'met').length : Number.POSITIVE_INFINITY;
}

/** Of attempts that have passed, in the order in which they did: the best, and why it is. */
export async function pickWinner(finished: readonly Job[]): Promise<[winner: Job, why: string]> {
  const fewest = Math.min(...finished.map(unmetBy));
  const best = finished.filter((job) => unmetBy(job) === fewest);
  const proven = best.filter(isProven);
  const rivals = proven.length > 0 ? proven : best;
  const scores = new Map<Job, number>();
  for (const job of rivals.length > 1 ? rivals : []) {
    let failures = 0;
    for (const other of finished) if (other !== job && (await failsTestsOf(other, job))) failures++;
    scores.set(job, failures);
    await job.host.release();
  }
  const [winner, second] = rivals.toSorted((a, b) => (scores.get(a) ?? 0) - (scores.get(b) ?? 0));
  if (!winner) throw new Error('a race needs an attempt that has passed');
  const level = isProven(winner) ? 'proven' : 'passed';
  if (best.length === 1 && finished.length > 1) return [winner, `${winner.agent} won: it did best in the exam`];
  if (!second) return [winner, `${winner.agent} won: no other attempt was ${level}`];
  return scores.get(winner) === scores.get(second)
    ? [winner, `${winner.agent} won: it was ${level} first, and the tests did not tell the attempts apart`]
    : [winner, `${winner.agent} won: its code passes more of the other attempts' tests than ${second.agent}'s does`];
}

/** Lays one attempt's tests over another's code. Tests that don't load there only show that the two chose other names. */
async function failsTestsOf(author: Job, job: Job): Promise<boolean> {
  const { run } = job;
  const [theirs, own] = [workOf(author), workOf(job)];
  const tests = (await diffTrees(run.objects, theirs.base, theirs.tree)).filter(({ path }) => isTestPath(path));
  if (tests.length === 0) return false;
  const files = filesOf(run, { ...own, tree: await applyDeltas(run.objects, own.tree, tests) });
  const report = await callGate(job, files, {
    stages: ['checks'],
    onlyDue: true,
    task: `${author.agent}'s tests on ${job.agent}'s code`,
  });
  return checksToMend(report).some(
    ({ ledger, atBase }) => atBase !== 'same' && (!ledger || withStatus(ledger, 'failed').some(({ name }) => name)),
  );
}
