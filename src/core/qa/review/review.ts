import { dirname, join } from 'node:path';
import { callModel } from '../../models/call.ts';
import type { Answer } from '../../models/types.ts';
import { roleOf } from '../../search/roles.ts';
import { shellWord } from '../../text/printable.ts';
import { MINUTE } from '../../text/units.ts';
import type { Context } from '../../context.ts';
import { PLAN_FILE } from '../../config/locations.ts';
import { withTopFile } from '../../git/deltas.ts';
import { commitTree } from '../../git/trees.ts';
import type { Candidate } from '../candidate.ts';
import { commandLine } from '../checks/check.ts';
import { ownOutput } from '../checks/environment.ts';
import { type Evidence, explainEvidence } from '../evidence/receipt.ts';
import type { Finding } from '../finding.ts';
import { Project } from '../projects/project.ts';
import { findVenv } from '../projects/python.ts';
import type { Review, Verdict } from '../report.ts';
import type { ChangeRequest } from '../request.ts';
import { readRemarks, readVerdict } from './answer.ts';
import { commitSubjects, PART_SIZE, readDiff } from './diff.ts';
import { owedAfter } from './left-tests.ts';
import { type Briefing, reviewPrompt } from './prompt.ts';
import { relatedCode } from './related.ts';
import type { Reviewer } from './reviewer.ts';

export const TURN_TIMEOUT = 30 * MINUTE;

/** The whole change gets the worst verdict of its parts. */
const WORST_FIRST = ['FAIL', undefined, 'PARTIAL', 'PASS'] as const;

/** Undefined if there is nothing to review and nobody asked for it. */
export async function runReview(
  context: Context,
  request: ChangeRequest,
  candidate: Candidate,
  reviewer: Reviewer,
  warnings: readonly Finding[],
  evidence: Evidence | undefined,
): Promise<{ review: Review; findings: Finding[] } | undefined> {
  const { base, task, onEvent } = request;
  const { paths } = candidate.change;
  const whole = await readDiff(candidate.change, request.isTight ? PART_SIZE / 4 : PART_SIZE, request.mayAbridge);
  const { parts } = whole;
  const secretFiles = request.submitted
    ? []
    : (await context.secrets()).files.filter((path) => !candidate.ignored.some((entry) => path.startsWith(entry)));
  const unshown = [...whole.unshown, ...secretFiles];
  if (paths.length === 0 && !task && !reviewer.isWanted) return undefined;
  const commits = task ? [] : await commitSubjects(context.root, base);

  const answers: Answer[] = [];
  const verdicts: (Verdict | undefined)[] = [];
  const findings: Finding[] = [];
  for (const [index, diff] of parts.entries()) {
    onEvent?.({ type: 'review', agent: reviewer.route.name, part: index + 1, parts: parts.length });
    const isProse = paths.every((path) => roleOf(path) === 'docs') && paths.length > 0;
    const related = request.isTight || isProse ? '' : await relatedCode(candidate.change, diff);
    const part = parts.length > 1 ? { number: index + 1, of: parts.length, paths } : undefined;
    const answer = await askReviewer(context, request, candidate, reviewer, {
      task,
      commits,
      diff,
      part,
      unshown,
      related,
      warnings,
      doubts: evidence?.level === 'unproven' ? explainEvidence(evidence) : undefined,
      takesTests: request.takesTests,
    });
    // An answer that was cut short has no last line.
    const verdict = answer.stopReason === 'end_turn' ? readVerdict(answer.text, parts.join('') + related) : undefined;
    const severity = verdict === 'PASS' ? 'warning' : 'error';
    findings.push(...readRemarks(answer.text).map((remark) => ({ rule: 'review', severity, ...remark }) as const));
    answers.push(answer);
    verdicts.push(verdict);
  }
  const verdict = WORST_FIRST.find((each) => verdicts.includes(each));
  const text = answers.map((answer) => answer.text.trim()).join('\n\n');
  const unique = new Map(findings.map((finding) => [JSON.stringify(finding), finding]));
  const owed = request.takesTests && verdict !== 'PASS' ? await owedAfter(text, context, request, candidate) : [];
  return { review: { agent: reviewer.route.name, verdict, text, answers, owed }, findings: [...unique.values()] };
}

/** Each turn has a fresh workspace, so that no reviewer judges what another left behind. */
async function askReviewer(
  context: Context,
  request: ChangeRequest,
  candidate: Candidate,
  { route, policy }: Reviewer,
  briefing: Briefing,
): Promise<Answer> {
  const { timeoutMs = TURN_TIMEOUT, silenceMs, signal, onEvent } = request;
  const call = { route, stage: 'review', cache: false, timeoutMs, silenceMs, signal, onEvent } as const;
  if (!policy) return callModel(context, { ...call, prompt: reviewPrompt(briefing) });

  const { repository, base, tree } = candidate.change;
  const [pool, head] = await Promise.all([candidate.pool(), candidate.head()]);
  // `git diff HEAD` is to show the change, and nothing else.
  const commit = await commitTree(repository, await withTopFile(repository, base, PLAN_FILE), head.commit);
  return pool.with('agent', async (workspace) => {
    await workspace.checkOut(tree, { head: { branch: head.branch, commit } });
    const copy = workspace.folder;
    const commands = await checkCommands(copy, request);
    const answer = await callModel(context, {
      ...call,
      folder: copy,
      env: workspace.agentVariables(),
      policy,
      prompt: reviewPrompt({ ...briefing, commands }),
    });
    return { ...answer, text: answer.text.replaceAll(`${copy}/`, '') };
  });
}

/** The shell lines that run the project's checks in a copy of it. */
export async function checkCommands(copy: string, { settings }: ChangeRequest): Promise<string[]> {
  const checks = settings.checks.map((check) => (check.cwd ? `(${commandLine(check)})` : check.command));
  return [...(await shellSetup(copy)), ...checks];
}

/** The agent is told these and not given them, since PYTHONPATH would also reach an agent written in Python. */
async function shellSetup(copy: string): Promise<string[]> {
  const venv = findVenv(copy);
  const project = await Project.open(copy);
  const roots = importRoots(project).join(':');
  const variables = Object.entries({ ...(roots && { PYTHONPATH: roots }), ...ownOutput(project) });
  return [
    ...(venv ? [`. ${shellWord(`${venv}/bin/activate`)}`] : []),
    ...variables.map(([name, value]) => `export ${name}=${shellWord(value)}`),
  ];
}

/** The folders that an editable install of the project would put on Python's path. */
function importRoots(project: Project): string[] {
  const packages = project.files.filter((path) => /(?:^|\/)(?:pyproject\.toml|setup\.py)$/.test(path)).map(dirname);
  return [...new Set(packages)].map((folder) =>
    join(project.folder, folder, project.has(join(folder, 'src')) ? 'src' : ''),
  );
}
