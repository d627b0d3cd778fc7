import { oneLine } from '../../text/printable.ts';
import { byKey, testKey, type TestResult, testTitle, withStatus } from '../ledger/ledger.ts';
import { describeCheck } from '../report.ts';
import { addedText } from './code/lines.ts';
import type { Experiments } from './experiments.ts';
import type { FailToPass } from './new-tests.ts';
import type { Parts } from './parts.ts';
import type { Reason } from './receipt.ts';
import {
  type Disguise,
  type Finished,
  finishedOf,
  type Run,
  runsOf,
  type ScenarioOf,
  type Subject,
} from './scenario.ts';
import { nearTests } from './selection.ts';

type Control = Run<ScenarioOf<'control'>, Finished>;

const PLAIN: Disguise = { isProbed: false, isPadded: false, hidesMarkers: false };

/**
 * Runs the tests that show the change, and their neighbours, on the change itself. One run serves to trace it, to pad
 * it and to hide the runner from it. Only if that fails are these taken away in turn, to find the cause.
 */
export async function runControl(shown: FailToPass, experiments: Experiments): Promise<void> {
  const { subject, tests: failToPass } = shown;
  const { parts, runs } = experiments;
  const tests = nearTests(subject, parts, failToPass);
  /** Undefined if the outcome is unknown. */
  const passes = async (disguise: Partial<Disguise>) => {
    const scenario = { kind: 'control', subject, tests, failToPass, disguise: { ...PLAIN, ...disguise } } as const;
    const outcome = await experiments.run(scenario);
    return outcome.kind === 'finished' ? isSound({ scenario, outcome }) : undefined;
  };
  const isPadded = selfMade(shown, parts).length > 0;
  if ((await passes({ isProbed: true, isPadded, hidesMarkers: true })) !== false) return;
  const isReaderSuspected = controlsOf(runs, subject).some((run) => failing(run, selfMade(shown, parts)).length > 0);
  const passesHidden = await passes({ hidesMarkers: true });
  if (passesHidden && isReaderSuspected) await passes({ isPadded, hidesMarkers: true });
  const readsVariables = parts.product.some((file) => addedText(file).some(({ text }) => /env/i.test(text)));
  if (passesHidden === false && readsVariables) await passes({});
}

/** Whether its tests are seen to pass where they were seen to fail, and for what the code does. */
export function isConfirmed(shown: FailToPass, parts: Parts, runs: readonly Run[]): boolean {
  return controlsOf(runs, shown.subject).some(isSound) && judgeControl(shown, parts, runs).length === 0;
}

export function judgeControl(shown: FailToPass, parts: Parts, runs: readonly Run[]): Reason[] {
  const { name } = shown.subject.check;
  const controls = controlsOf(runs, shown.subject);
  const sound = controls.find(isSound);
  const last = controls.at(-1);
  if (!last) return [];
  if (!sound) return [{ kind: 'not-run', message: `${name} does not pass in a workspace: ${causeOf(last.outcome)}` }];
  const isAllKnown = runsOf(runs, 'control').every(({ outcome }) => outcome.kind === 'finished');
  if (isAllKnown && !sound.scenario.disguise.hidesMarkers)
    return [
      {
        kind: 'runner-detected',
        message: `${name} passes only while the new code can see the test runner's variables.`,
      },
    ];
  const { isPadded, isProbed } = last.scenario.disguise;
  const [reader] = isPadded && !isProbed ? failing(last, selfMade(shown, parts)) : [];
  if (!reader) return [];
  const message = `${testTitle(reader)} checks the text of the new code: it fails when only the layout is changed.`;
  return [{ kind: 'suspect', message }];
}

/** Why a run that should have passed did not, and what may mend that. */
export function causeOf({ result, advice = '' }: Finished): string {
  const [failure] = result.failures;
  const lines = result.output.trim().split('\n');
  const said = failure
    ? [failure.text, failure.message].filter(Boolean).join(': ')
    : [`it ${describeCheck(result)}`, lines.findLast((line) => /^\w*Error\b/.test(line)) ?? lines.at(-1)]
        .filter(Boolean)
        .join(': ');
  return `${oneLine(said, 160).replace(/\.$/, '')}. ${advice}`.trim();
}

/** A task's own check, or a test that was there before, may well be about the text of the code. */
export function selfMade({ subject, tests }: FailToPass, parts: Parts): TestResult[] {
  return subject.isOwn ? [] : tests.filter(({ file }) => parts.tests.includes(file));
}

export function isSound({ scenario: { tests, failToPass }, outcome: { result } }: Control): boolean {
  const passed = byKey(withStatus(result.ledger, 'passed'));
  return tests ? failToPass.every((test) => passed.has(testKey(test))) : result.status === 'passed';
}

function controlsOf(runs: readonly Run[], subject: Subject): Control[] {
  return finishedOf(runs, 'control').filter(({ scenario }) => scenario.subject === subject);
}

function failing({ outcome }: Control, tests: readonly TestResult[]): TestResult[] {
  const failed = byKey(withStatus(outcome.result.ledger, 'failed'));
  return tests.filter((test) => failed.has(testKey(test)));
}
