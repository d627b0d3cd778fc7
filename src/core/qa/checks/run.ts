import { basename, dirname } from 'node:path';
import { PROJECT_CONFIG } from '../../config/locations.ts';
import { OutputSample } from '../../process/sample.ts';
import { denialBehind, denialIn } from '../../sandbox/denial.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { Secrets } from '../../secrets/secrets.ts';
import { printable, shellWord } from '../../text/printable.ts';
import { KB } from '../../text/units.ts';
import type { Crowd } from '../../workspace/crowd.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { namedAs } from '../ledger/identity.ts';
import { type Ledger, withStatus } from '../ledger/ledger.ts';
import type { Orders, Reporters } from '../ledger/reporters.ts';
import { Reports } from '../ledger/reports.ts';
import { keepingReporters } from '../ledger/restorers.ts';
import { ECOSYSTEMS } from '../projects/ecosystems.ts';
import type { Project } from '../projects/project.ts';
import { RECIPE_FILE } from '../projects/recipes.ts';
import { type Check, commandLine } from './check.ts';
import { RAN_NOTHING } from './diagnostics.ts';
import { checkEnvironment } from './environment.ts';
import { followCheck } from './follow.ts';
import { digestOutput } from './output.ts';
import { type CheckResult, failureOf, NOT_FOUND, NOT_RUNNABLE } from './result.ts';
import { type Held, watchRewrites } from './rewrites.ts';
import { textBehind } from './scripts.ts';

/** A folder in which checks are run: the user's checkout, or a workspace. */
export interface Place {
  checkout: Project;
  /** The user's checkout. */
  root: string;
  workspace?: Workspace;
  /** Undefined outside git. */
  held?: Held;
  /** Where other checks may be running at the same time. */
  crowd?: Crowd;
  secrets: Secrets;
  /** Variables that the check does not get. */
  withheld?: readonly string[];
  reporters: Reporters;
  sandbox: Sandbox | undefined;
  /** For a check that has no timeout of its own. */
  timeoutMs: number | undefined;
  signal: AbortSignal;
  /** Told how many tests of the running check have finished. */
  onProgress?: (tests: number) => void;
}

export interface RunOptions extends Orders {
  /** For code that was broken on purpose, and may never end. */
  limits?: { timeoutMs: number; memoryKb: number };
  /** A failure is no surprise, so it needs a sign of a clash to be run again. */
  mayFail?: boolean;
  /** Given what has been reported so far, if the signal ends the run. */
  onStop?: (ledger: Ledger | undefined) => void;
}

const CLASH = /EADDRINUSE|address already in use|port is already/i;

export async function runCheck(check: Check, place: Place, options: RunOptions = {}): Promise<CheckResult> {
  const { checkout, held, secrets } = place;
  const readRewrites = held && !options.limits ? watchRewrites(checkout, held) : undefined;
  const result = await runApart(check, place, options);
  const rewrites = (await readRewrites?.()) ?? [];
  return rewrites.length > 0 ? { ...result, rewrites: secrets.maskAll(rewrites) } : result;
}

/** If it fails beside others, with which it may have clashed over a port or a service, it is run again alone. */
async function runApart(check: Check, place: Place, { mayFail, ...options }: RunOptions): Promise<CheckResult> {
  const { crowd, signal } = place;
  const run = () => runOnce(check, place, { ...options, only: options.only ?? check.only });
  if (!crowd) return run();
  const { result, others } = await crowd.join('check', run, signal);
  const isClash = CLASH.test([result.output, ...result.failures.map(({ message }) => message)].join());
  // A check that is narrowed to new tests has none to run at the base.
  const mayHaveClashed = result.status !== 'passed' && result.status !== 'no_tests';
  const isSuspect = mayHaveClashed && (isClash ? others.length > 0 : !mayFail && others.includes('check'));
  return isSuspect ? crowd.alone(isClash ? ['check', 'turn'] : ['check'], run, signal) : result;
}

/** Runs it to its end or its timeout. Either way, no process that it started is left. */
async function runOnce(check: Check, place: Place, { limits, onStop, ...orders }: RunOptions): Promise<CheckResult> {
  const { checkout, root, reporters, sandbox, secrets, signal } = place;
  const { name, command, cwd = '.' } = check;
  const script = [
    // One stream keeps the output in order.
    'exec 2>&1',
    limits && `ulimit -d ${limits.memoryKb} 2>/dev/null`,
    cwd !== '.' && `cd ./${shellWord(cwd)} || exit ${NOT_FOUND}`,
    // A script of several lines stops at the first that fails, as in CI.
    command.trim().includes('\n') && 'set -e',
    keepingReporters(command),
  ];
  const site = { checkout, cwd };
  const env = reporters.prepare(
    environmentAt(place, cwd),
    { folder: checkout.folder, root, scripts: textBehind(check, checkout) },
    orders,
  );
  const reports = new Reports(site, reporters.results, check.results);
  const timeouts = [check.timeoutMs ?? place.timeoutMs, limits?.timeoutMs].filter((ms) => ms !== undefined);
  const timeoutMs = timeouts.length > 0 ? Math.min(...timeouts) : undefined;
  const sample = new OutputSample();
  const denied = sandbox?.denials.length;
  const started = performance.now();
  const { code, timedOut } = await followCheck(
    {
      command: '/bin/sh',
      args: ['-c', script.filter(Boolean).join('; ')],
      cwd: checkout.folder,
      env,
      timeoutMs,
      signal,
      enclosure: sandbox?.enclosure({ folder: checkout.folder, writes: [reporters.results] }),
    },
    {
      results: reporters.results,
      onOutput: (chunk) => sample.write(chunk),
      onProgress: (tests) => place.onProgress?.(tests),
    },
  ).catch((error: unknown) => {
    if (signal.aborted) onStop?.(secrets.maskAll(reports.read()));
    throw error;
  });

  const reported = secrets.maskAll(reports.read());
  const ledger = reported && orders.only ? namedAs(orders.only, reported) : reported;
  const logged = sandbox && denialIn(sample.bytes().toString().replaceAll(`${checkout.folder}/`, ''));
  const denials = [...new Set([...(logged ? [logged] : []), ...(sandbox?.denials.slice(denied) ?? [])])];
  const ran = {
    name,
    command: commandLine(check),
    exitCode: code,
    durationMs: Math.round(performance.now() - started),
    ledger,
    denials: denials.length > 0 ? denials : undefined,
  };
  const failed = withStatus(ledger, 'failed');
  const isEmpty = ledger
    ? ledger.flaws.length === 0 && ledger.tests.every(({ status }) => status === 'skipped')
    : code === 0 &&
      RAN_NOTHING.test(
        printable(
          sample
            .bytes()
            .subarray(-64 * KB)
            .toString(),
        ),
      );
  if (code === 0 && !timedOut && !isEmpty && !ledger?.flaws.length && failed.length === 0)
    return { ...ran, status: 'passed', output: '', failures: [], fingerprint: '' };

  const { output, diagnostics, fingerprint, outline, lacksProgram } = digestOutput(
    { isWhole: sample.isWhole, bytes: () => Buffer.from(secrets.mask(sample.bytes().toString())) },
    site,
  );
  const failures = failed.length > 0 ? failed.map(failureOf) : diagnostics;
  const isMissing = code === NOT_FOUND || code === NOT_RUNNABLE || (lacksProgram && failures.length === 0);
  // pytest's code for having collected nothing is 5, and the others' is 0 or 1. A compiler may have stopped the run.
  const hasNoTests = isEmpty && diagnostics.length === 0 && (code === 0 || code === 5 || /\bno test/i.test(output));
  const status = timedOut ? 'timed_out' : isMissing ? 'missing' : hasNoTests ? 'no_tests' : 'failed';
  const isManifest = (path: string) =>
    RECIPE_FILE.test(path) || ECOSYSTEMS.some(({ manifest, tools }) => manifest.test(path) && tools.test(command));
  const definedIn = checkout.has(PROJECT_CONFIG)
    ? PROJECT_CONFIG
    : checkout.files.find((path) => dirname(path) === cwd && isManifest(basename(path)));
  // The output is that of the tests that passed too, so it counts only where no test says why it failed.
  const said = failed.map(({ failure }) => failure?.message).join('\n');
  const isExplained = failed.some((test) => test.name && test.failure?.message);
  const denial = sandbox && (isExplained ? (denialIn(said) ?? denialBehind(said, denials)) : denials.at(-1));
  return {
    ...ran,
    status,
    output,
    failures,
    fingerprint,
    outline,
    definedIn,
    denial,
    ...(!checkout.has(cwd) && { missingFolder: cwd }),
  };
}

function environmentAt({ checkout, root, workspace, withheld = [] }: Place, cwd: string): NodeJS.ProcessEnv {
  const env = checkEnvironment(checkout.within(cwd), root);
  if (!workspace) return env;
  // The workspace has installed what its tree declares, and uv would do that again at every run.
  const own = { ...workspace.environment(env), ...(env.VIRTUAL_ENV && { UV_NO_SYNC: '1' }) };
  return Object.fromEntries(Object.entries(own).filter(([name]) => !withheld.includes(name)));
}
