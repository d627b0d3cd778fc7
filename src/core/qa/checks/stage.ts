import { hideToolFolders } from '../../change/tool-folders.ts';
import { listSome } from '../../text/units.ts';
import type { Finding } from '../finding.ts';
import type { Gap } from '../gap.ts';
import { applyAllowances } from '../guard/allow.ts';
import { uncheckedProjects, uncoveredCode } from '../projects/coverage.ts';
import type { GateRequest } from '../request.ts';
import { dueChecks } from './check.ts';
import { setAsideUnusable } from './found.ts';
import { type IsApart, type Judged, judgeCheck } from './judge.ts';
import { accountForTests, type Circumstances } from './lost.ts';
import type { CheckResult } from './result.ts';
import type { Place } from './run.ts';
import { staleBuilds } from './stale-builds.ts';
import type { ChangeRunner } from './change-runner.ts';

export interface Checked {
  checks: CheckResult[];
  findings: Finding[];
  gaps: Gap[];
}

/**
 * Runs the checks that are due, and compares each with the base. Outside git there is no `runner`. `guardFindings` are
 * those of `guard`, as the ledgers leave them.
 */
export async function runChecks(
  place: Place,
  request: GateRequest,
  runner: ChangeRunner | undefined,
  { guard = { findings: [] }, isApart }: { guard?: Circumstances['guard']; isApart?: IsApart } = {},
): Promise<Checked & { guardFindings: Finding[] }> {
  const { settings, extraChecks = [], displacedChecks = [], onlyDue, isPartial } = request;
  const { checkout } = place;
  const changed = runner?.change.paths ?? [];
  const due = onlyDue ? dueChecks(settings.checks, changed) : settings.checks;
  const [own, displaced, extra]: [Judged[], Judged[], Judged[]] = [[], [], []];
  try {
    for (const check of due) own.push(await judgeCheck(check, place, request, runner, isApart));
    for (const check of displacedChecks) displaced.push(await judgeCheck(check, place, request, runner, isApart));
    // A task's own check is expected to fail until the task is done, so the base is no excuse for it.
    for (const command of extraChecks)
      extra.push(await judgeCheck({ name: command, command }, place, request, undefined));
  } finally {
    if (!place.workspace) await hideToolFolders(checkout.folder, checkout.files);
  }

  const all = [...own, ...displaced, ...extra];
  const usable = setAsideUnusable(own, checkout, changed);
  const { guarded, lost } = accountForTests(
    all.flatMap(({ ledgers }) => ledgers ?? []),
    {
      changed: new Set(changed),
      guard,
      read: (path) => checkout.read(path),
      readOld: (path) => runner?.change.files.find((file) => file.path === path)?.before,
    },
  );
  // These take many tests out at once, and have been put to a person as a whole.
  const isWide = [...guarded, ...settings.allow].some(
    ({ rule }) => rule === 'gate-loosened' || rule === 'test-focused',
  );
  const waiting = settings.checks.filter((check) => !due.includes(check)).map(({ name }) => name);
  const isShown = ({ check }: Judged) => usable.checks.some(({ name }) => name === check.name);
  return {
    checks: [...usable.checks, ...[...displaced.filter(isBrokenByChange), ...extra].map(({ result }) => result)],
    findings: applyAllowances([...all.flatMap(({ findings }) => findings), ...(isWide ? [] : lost)], settings.allow),
    guardFindings: guarded,
    gaps: [
      ...usable.gaps,
      ...[...own.filter(isShown), ...extra].flatMap(({ gaps }) => gaps),
      ...(runner ? staleBuilds(runner.change) : []),
      ...(waiting.length > 0
        ? [{ kind: 'check-not-due' as const, message: `not due: ${listSome(waiting, 5)}`, paths: [] }]
        : []),
      ...(isPartial ? [] : uncheckedProjects(checkout, settings.checks)),
      ...(isPartial || extraChecks.length > 0 ? [] : uncoveredCode(checkout, settings.checks, changed)),
    ],
  };
}

/** A check that the change's own config would replace counts only for what the change broke. */
function isBrokenByChange({ result: { status, atBase, ledger } }: Judged): boolean {
  return status === 'failed' && (atBase === 'passed' || (atBase === 'different' && ledger !== undefined));
}
