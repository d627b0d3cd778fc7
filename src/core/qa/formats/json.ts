import type { GateReport } from '../report.ts';

export function asJson({
  verdict,
  regressed,
  base,
  stages,
  skipped,
  checks,
  findings,
  proofs,
  review,
}: GateReport): string {
  const skippedReview = skipped.find(({ stage }) => stage === 'review');
  return JSON.stringify({
    verdict,
    regressed,
    base: base ?? null,
    stages,
    skipped,
    checks: checks.map(({ name, status, command, exitCode, durationMs, atBase, failures, output }) => ({
      name,
      status,
      command,
      exit_code: exitCode,
      duration_ms: durationMs,
      at_base: atBase ?? null,
      preexisting: atBase === 'same',
      failures,
      output,
    })),
    findings,
    proofs,
    review: review
      ? {
          status: 'reviewed',
          agent: review.agent,
          verdict: review.verdict ?? null,
          parts: review.answers.length,
          text: review.text,
        }
      : skippedReview && { status: 'skipped', reason: skippedReview.reason },
  });
}
