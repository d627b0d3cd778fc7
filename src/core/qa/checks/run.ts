import { streamChild } from '../../process/run.ts';
import type { Check } from '../settings.ts';
import { type Digest, OutputReader } from './output.ts';
import type { Project } from './project.ts';
import { type CheckResult, NOT_FOUND, NOT_RUNNABLE } from './result.ts';

/** Where and how checks are run. */
export interface Bench {
  project: Project;
  env: NodeJS.ProcessEnv;
  /** For a check that has no timeout of its own. */
  timeoutMs: number;
  signal: AbortSignal;
}

/** Runs one check to its end or its timeout. Either way, no process that it started is left. */
export async function runCheck(check: Check, { project, env, signal, ...bench }: Bench): Promise<CheckResult> {
  const { name, command, timeoutMs = bench.timeoutMs } = check;
  // One stream keeps the output in order. A script of several lines stops at the first that fails, as in CI.
  const script = `exec 2>&1; ${command.trim().includes('\n') ? 'set -e; ' : ''}${command}`;
  const reader = new OutputReader(project);
  const started = performance.now();
  const { code, timedOut } = await streamChild(
    { command: '/bin/sh', args: ['-c', script], cwd: project.folder, env, timeoutMs, signal },
    (chunk) => reader.write(chunk),
  );
  const durationMs = Math.round(performance.now() - started);

  const digest = reader.finish();
  const status = timedOut ? 'timed_out' : statusOf(command, code, digest);
  const { output, failures, fingerprint } = status === 'passed' ? { ...digest, output: '', failures: [] } : digest;
  return { name, command, status, exitCode: code, durationMs, output, failures, fingerprint };
}

function statusOf(command: string, code: number | null, digest: Digest): CheckResult['status'] {
  const hasFailures = digest.failures.length > 0;
  const isOnlyABuild = /-D(?:skipTests|maven\.test\.skip)/.test(command);
  if (digest.ranTests === false && !isOnlyABuild && (code === 0 || !hasFailures)) return 'no_tests';
  if (code === 0) return 'passed';
  return code === NOT_FOUND || code === NOT_RUNNABLE || (digest.lacksProgram && !hasFailures) ? 'missing' : 'failed';
}
