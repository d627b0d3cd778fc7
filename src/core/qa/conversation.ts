import { createHash } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { loadConfig } from '../config/load.ts';
import { PLAN_FILE, PROJECT_CONFIG } from '../config/locations.ts';
import { InputError } from '../errors.ts';
import { withTopFile } from '../git/deltas.ts';
import { commonFolder, gitFolder } from '../git/folder.ts';
import { git, resolveCommit } from '../git/git.ts';
import { commitTree } from '../git/trees.ts';
import { replaceFile } from '../store/replace-file.ts';
import { changedAt, readText } from '../text/files.ts';
import { parseJson } from '../text/json.ts';
import { oneLine } from '../text/printable.ts';
import { DAY, listSome, MB, SECOND } from '../text/units.ts';
import { openContext } from '../context.ts';
import { snapshotFiles } from './candidate.ts';
import { levelWords, receiptLines } from './evidence/receipt.ts';
import { explainFailure } from './feedback.ts';
import { testTitle, withStatus } from './ledger/ledger.ts';
import { Project } from './projects/project.ts';
import { surveyProjects } from './projects/survey.ts';
import { checksToMend, type GateReport } from './report.ts';
import { gateSettingsSchema, resolveGateSettings } from './settings.ts';

// The gate as an interactive agent's hook: it judges what has changed since the conversation began.

const MAX_REFUSALS = 3;
const REMEMBERED = 30 * DAY;
const RECORDS = 'polaris/conversations';
const PINS = 'refs/polaris/conversations';

const recordSchema = z.object({
  /** The files when it began. */
  base: z.string(),
  /** What the gate demanded then. */
  settings: gateSettingsSchema,
  /** The last files that were let through. */
  settled: z.string(),
  refusals: z.int(),
  /** When it began, in whichever checkout. */
  began: z.optional(z.number()),
});
type ConversationRecord = z.output<typeof recordSchema>;

/** `refusal` is for the agent, and `notice` for the person. */
export interface HookOutcome {
  refusal?: string;
  notice?: string;
}

/** A conversation that is resumed keeps its beginning. */
export async function beginConversation(root: string, id: string): Promise<void> {
  const file = fileOf(root, id);
  await forgetOld(root, dirname(file));
  if (existsSync(file)) return;
  await save(root, file, (await broughtAlong(root, file)) ?? (await recordFrom(root, await snapshotFiles(root))));
}

export async function judgeConversation(root: string, id: string, signal: AbortSignal): Promise<HookOutcome> {
  const file = fileOf(root, id);
  const tree = await snapshotFiles(root);
  const stored = readRecord(file) ?? (await broughtAlong(root, file));
  if (tree === stored?.settled) return {};
  // If the hook was installed in the middle of the conversation, all that is uncommitted is judged.
  const head = (await resolveCommit(root, 'HEAD')) ?? null;
  const record = stored ?? (await recordFrom(root, await withTopFile(root, head, PLAN_FILE)));
  if (tree === record.base) return {};

  // The user's own config is no part of the change, so a fault in it must not reach the agent.
  await loadConfig(undefined);
  const outcome = await gateChange(root, record, head, signal).catch(refuseUnreadable);
  if (outcome.refusal && record.refusals < MAX_REFUSALS) {
    await save(root, file, { ...record, refusals: record.refusals + 1 });
    return outcome;
  }
  await save(root, file, { ...record, refusals: 0, settled: await snapshotFiles(root) });
  if (!outcome.refusal) return outcome;
  return {
    notice: `Polaris sent the agent back ${MAX_REFUSALS} times, and now gives way. The change still fails: run polaris-qa to see why.`,
  };
}

async function gateChange(
  root: string,
  { base, settings }: ConversationRecord,
  head: string | null,
  signal: AbortSignal,
): Promise<HookOutcome> {
  const { runGate } = await import('./gate.ts');
  const hasChecks = settings.checks.length > 0;
  const report = await runGate(await openContext(root), {
    base: await commitTree(root, base, head),
    settings,
    stages: hasChecks ? ['checks', 'guard'] : ['guard'],
    onlyDue: true,
    prove: hasChecks,
    signal,
  });
  if (report.regressed)
    return {
      refusal: `Polaris ran the checks on what has changed in this conversation, and it is not done.\n\n${explainFailure(report)}`,
    };
  return { notice: closingWords(report) };
}

function closingWords(report: GateReport): string {
  const { evidence, gaps } = report;
  const failing = checksToMend(report).flatMap(({ name, ledger }) => {
    const tests = withStatus(ledger, 'failed').map(testTitle);
    return tests.length > 0 ? tests : [`the check ${name}`];
  });
  const isPartly = gaps.some(({ kind }) => kind === 'base-not-run' || (kind === 'tests-unknown' && failing.length > 0));
  return [
    evidence
      ? `Polaris: ${isPartly ? 'not every test was seen' : 'nothing broke'}, and the change is ${levelWords(evidence.level, evidence)}. ${receiptLines(evidence)[0] ?? ''}`
      : `Polaris found no checks to run. Name them in ${PROJECT_CONFIG}.`,
    ...(failing.length > 0 ? [`Still failing, as at the start: ${listSome(failing)}`] : []),
    ...gaps.map(({ message }) => `Not seen: ${message}`),
  ]
    .map((line) => oneLine(line, 500))
    .join('\n');
}

/** The project could be read when its record was made, so it is the change that stops the gate. */
function refuseUnreadable(error: unknown): HookOutcome {
  if (!(error instanceof InputError)) throw error;
  return {
    refusal:
      `Polaris can't check what has changed in this conversation, so it is not done.\n\n${error.message}\n${error.advice ?? ''}`.trim(),
  };
}

async function recordFrom(root: string, base: string): Promise<ConversationRecord> {
  const settings = await resolveGateSettings(await openContext(root));
  // This throws for a manifest that is broken already, which must not be held against the agent later.
  surveyProjects(await Project.open(root));
  return { base, settled: base, refusals: 0, settings, began: Date.now() };
}

function readRecord(file: string): ConversationRecord | undefined {
  return recordSchema.safeParse(parseJson(readText(file, 16 * MB) ?? '')).data;
}

/** A conversation that has come from another worktree answers for all that this one has gained since it began. */
async function broughtAlong(root: string, file: string): Promise<ConversationRecord | undefined> {
  const common = commonFolder(root);
  const linked = existsSync(join(common, 'worktrees')) ? readdirSync(join(common, 'worktrees')) : [];
  const first = [common, ...linked.map((name) => join(common, 'worktrees', name))]
    .map((folder) => readRecord(join(folder, RECORDS, basename(file))))
    .find((record) => record?.began !== undefined);
  if (first?.began === undefined) return undefined;
  // For a time before the worktree was made, git gives the commit that it was made at.
  const then = await resolveCommit(root, `HEAD@{${Math.floor(first.began / SECOND) - 1}}`);
  const base = await withTopFile(root, then ?? (await resolveCommit(root, 'HEAD')) ?? null, PLAN_FILE);
  return { ...first, base, settled: base, refusals: 0 };
}

function fileOf(root: string, id: string): string {
  return join(gitFolder(root) ?? root, RECORDS, `${createHash('sha256').update(id).digest('hex').slice(0, 32)}.json`);
}

/** `git gc` removes what no ref reaches. The ref's commit is made anew each time, so it is as old as the record. */
async function save(root: string, file: string, record: ConversationRecord): Promise<void> {
  replaceFile(file, JSON.stringify(record));
  const commit = await commitTree(root, record.base, null, 'The files when a conversation began');
  await git(root, ['update-ref', `${PINS}/${record.base}`, commit]);
}

/** Refs go by their own dates, since a worktree that is removed takes its records with it. */
async function forgetOld(root: string, folder: string): Promise<void> {
  const isOld = (time: number) => time < Date.now() - REMEMBERED;
  for (const name of existsSync(folder) ? readdirSync(folder) : [])
    if (isOld(changedAt(join(folder, name)))) rmSync(join(folder, name), { force: true });
  const pins = await git(root, ['for-each-ref', '--format=%(refname) %(committerdate:unix)', PINS]);
  for (const [ref = '', date] of pins.split('\n').map((line) => line.split(' ')))
    if (isOld(Number(date) * SECOND)) await git(root, ['update-ref', '-d', ref]);
}
