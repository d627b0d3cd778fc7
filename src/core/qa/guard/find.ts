import { setTimeout as sleep } from 'node:timers/promises';
import { languageOf } from '../../indexing/languages.ts';
import { formatBytes } from '../../text/units.ts';
import type { Finding } from '../finding.ts';
import { type ChangeOnDisk, MAX_FILE_BYTES } from '../../change/change.ts';
import { findSkippedDoctests } from './judging/doctests.ts';
import { pairUnits } from './judging/pairing.ts';
import { findChangedSnapshot, findRunnerChecks } from './judging/product.ts';
import { NO_RETIREMENT, readRetirement } from './judging/retirement.ts';
import { findSuppressions } from './judging/suppressions.ts';
import { judgeTests } from './judging/tests.ts';
import { lineAt } from './languages/parse.ts';
import { isTestCode } from './paths.ts';
import type { Unit } from './reading/model.ts';
import { readSides } from './reading/sides.ts';
import { finding } from './rules.ts';
import { gateFileOf } from './settings/files.ts';

export interface NewTest {
  readonly path: string;
  /** Its own name or title, without those of the suites around it. */
  readonly name: string;
  /** The classes, modules or `describe` titles around it, outermost first. */
  readonly suites: readonly string[];
  readonly line: number;
  /** As `languageOf` names it. */
  readonly language: string;
}

export interface Judgement {
  readonly findings: Finding[];
  readonly newTests: NewTest[];
  /** The tests that it read in the changed files as they were, each with what it became. */
  readonly oldTests?: (Pick<NewTest, 'path' | 'name'> & { heir?: Pick<NewTest, 'path' | 'name'> })[];
}

export async function judgeChange(change: ChangeOnDisk, signal?: AbortSignal): Promise<Judgement> {
  const findings = change.oversized
    .filter(isTestCode)
    .map((path) => finding('file-unreadable', { path, line: 1 }, `It is over ${formatBytes(MAX_FILE_BYTES)}.`));

  const { before, after, unreadable } = await readSides(change, () => checkpoint(signal));
  for (const path of unreadable)
    findings.push(finding('file-unreadable', { path, line: 1 }, 'It is nested too deeply, or defeats the parser.'));

  await checkpoint(signal);
  const pairing = pairUnits(before.units, after.units);
  await checkpoint(signal);
  const first = judgeTests(before, after, pairing, NO_RETIREMENT);
  await checkpoint(signal);
  // The code under test is parsed only if something was removed.
  const hasRemovals = first.some(({ rule }) => rule.endsWith('-removed'));
  findings.push(...(hasRemovals ? judgeTests(before, after, pairing, await readRetirement(change.files)) : first));
  if (change.files.some(({ path, before }) => gateFileOf(path, before))) {
    const { judgeSettings } = await import('./settings/loosening.ts');
    findings.push(...(await judgeSettings(change)));
  }
  findings.push(...(await findSuppressions(change.files)));
  for (const file of change.files)
    findings.push(...(await findRunnerChecks(file)), ...findChangedSnapshot(file), ...findSkippedDoctests(file));
  const placeOf = ({ file, name }: Unit) => ({ path: file.path, name });
  const heirs = new Map(pairing.pairs.map(([old, current]) => [old, placeOf(current)]));
  const oldTests = before.units
    .filter(({ isTest }) => isTest)
    .map((test) => ({ ...placeOf(test), heir: heirs.get(test) }));
  return { findings: distinct(findings), newTests: pairing.added.map(newTest), oldTests };
}

/** Ctrl-C is heard only between steps. */
async function checkpoint(signal: AbortSignal | undefined): Promise<void> {
  await sleep(0);
  signal?.throwIfAborted();
}

/** A fault in a helper or a suite is found through each test that it affects, and reported once. */
function distinct(findings: readonly Finding[]): Finding[] {
  const byPlace = new Map<string, Finding>();
  for (const each of findings) {
    const key = [each.rule, each.path, each.line, each.rule.startsWith('assertion') ? '' : each.message].join('\0');
    if (!byPlace.has(key)) byPlace.set(key, each);
  }
  return [...byPlace.values()].sort((a, b) => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1));
}

function newTest({ file: { path, text }, offset, name, suites }: Unit): NewTest {
  return { path, name, suites, line: lineAt(text, offset), language: languageOf(path) };
}
