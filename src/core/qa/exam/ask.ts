import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readFile } from '../../change/change.ts';
import { isTestPath } from '../../change/test-files.ts';
import { PLAN_FILE } from '../../config/locations.ts';
import { allowsAll } from '../../config/vocabulary.ts';
import type { Context } from '../../context.ts';
import { withTopFile } from '../../git/deltas.ts';
import { commitTree } from '../../git/trees.ts';
import { callModel } from '../../models/call.ts';
import { TurnTimeout } from '../../models/types.ts';
import { clip } from '../../text/clip.ts';
import { fenced } from '../../text/fence.ts';
import { listSome } from '../../text/units.ts';
import { isReachable } from '../../workspace/system.ts';
import type { Candidate } from '../candidate.ts';
import type { ChangeRequest } from '../request.ts';
import { checkCommands, TURN_TIMEOUT } from '../review/review.ts';
import { chooseAgent } from '../review/reviewer.ts';
import { pathsIn } from './answer.ts';
import { examinedFiles } from './scope.ts';

const MAX_SHOWN = 24_000;

export interface ExamCall {
  stage: 'exam' | 'review';
  /** What the agent is about to do, for the person. */
  about: string;
  /** Whether it works on the base's files, and not the change's. */
  isBlind: boolean;
  prompt(setting: string): string;
  /** Whether a file that the answer names may be one that it has written. */
  mayWrite?(path: string): boolean;
}

/** Asks an examiner, or the reviewer of its tests, in a workspace that no worker enters. An answer that was cut short is empty. */
export async function askAgent(
  context: Context,
  request: ChangeRequest,
  candidate: Candidate,
  asked: ExamCall,
): Promise<{ text: string; files: Record<string, string> }> {
  const { timeoutMs = TURN_TIMEOUT, silenceMs, signal, onEvent } = request;
  const { stage, isBlind } = asked;
  const { route, policy } = chooseAgent(context, request, stage);
  const ask = async (setting: string, place?: { folder: string; env: Record<string, string> }) => {
    const prompt = asked.prompt(setting);
    onEvent?.({ type: 'exam', agent: route.name, about: asked.about, prompt });
    try {
      const call = { route, stage, prompt, policy, cache: false, timeoutMs, silenceMs, signal, onEvent };
      const { text, stopReason } = await callModel(context, { ...call, ...place });
      return stopReason === 'end_turn' ? text : '';
    } catch (error) {
      if (!(error instanceof TurnTimeout)) throw error;
      onEvent?.({ type: 'warning', message: error.message });
      return '';
    }
  };
  if (!policy) return { text: await ask(withoutTools(candidate)), files: {} };

  const { repository, base, tree } = candidate.change;
  const [pool, head] = await Promise.all([candidate.pool(), candidate.head()]);
  const before = await withTopFile(repository, base, PLAN_FILE);
  const commit = await commitTree(repository, before, head.commit);
  return pool.with('exam', async (workspace) => {
    const { folder } = workspace;
    await workspace.checkOut(isBlind ? before : tree, { head: { branch: head.branch, commit }, isBlind });
    const commands = fenced((await checkCommands(folder, request)).join('\n'), 'sh');
    const setting = [
      `The current folder is a throw-away copy of the project ${isBlind ? 'as it was before the task' : 'with the change applied'}. Stay inside it.`,
      allowsAll(policy) ? 'You may run tests there.' : 'You may read it, but not write or run anything.',
      `The project's checks are run like this:\n\n${commands}`,
    ];
    const answer = await ask(setting.join(' '), { folder, env: workspace.agentVariables() });
    const text = answer.replaceAll(`${folder}/`, '');
    // A snapshot would put them among the objects that a worker's repository borrows.
    const files = pathsIn(text).flatMap((path) => {
      const source = asked.mayWrite?.(path) && isReachable(folder, path) ? readFile(join(folder, path)) : undefined;
      if (source !== undefined) rmSync(join(folder, path));
      return source === undefined ? [] : [[path, source] as const];
    });
    return { text, files: Object.fromEntries(files) };
  });
}

function withoutTools({ change }: Candidate): string {
  const old = examinedFiles(change).flatMap(({ path, before }) => (before ? `${path}\n${fenced(before)}` : []));
  return [
    "You can't open files or run anything.",
    `The project's tests are in: ${listSome(change.pathsBefore.filter(isTestPath), 20) || 'no file yet'}.`,
    old.length > 0 && `This is the code as it was before the task:\n\n${clip(old.join('\n\n'), MAX_SHOWN)}`,
  ]
    .filter(Boolean)
    .join(' ');
}
