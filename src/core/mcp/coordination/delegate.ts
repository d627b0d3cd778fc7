import { relative } from 'node:path';
import { pathsTouched, readTreeState } from '../../agents/tree-state.ts';
import { gitFolder } from '../../git/folder.ts';
import { Tasks } from '../../loop/task/tasks.ts';
import { Phases } from '../../loop/task/phases.ts';
import { callModel } from '../../models/call.ts';
import type { Answer } from '../../models/types.ts';
import { readPlanSource } from '../../plan/file.ts';
import { findTask } from '../../plan/plan.ts';
import { routeTask, type TaskRoute } from '../../routing/task.ts';
import { clip } from '../../text/clip.ts';
import { oneLine, printable } from '../../text/printable.ts';
import { listSome } from '../../text/units.ts';
import type { ToolResult, ToolContext } from '../tool.ts';
import { assertDepthLeft } from './depth.ts';
import { editRecords, hasRecords, isLoopsPlan } from './record.ts';

const MAX_ANSWER_LENGTH = 24_000;

/** Gives another agent one turn in the caller's folder, and tells what it said and what it changed. */
export async function delegateTask(call: ToolContext, task: { prompt: string; agent?: string }): Promise<ToolResult> {
  const { context, grants, approve, signal, onEvent } = call;
  const { root, cwd } = context;
  assertDepthLeft(grants);
  const choice = routeTask(context, task);
  const before = await readTreeState(root);
  const answer = await callModel(context, {
    route: choice.route,
    taskType: choice.taskType,
    prompt: task.prompt,
    stage: 'delegate',
    folder: cwd,
    policy: grants.policy,
    timeoutMs: grants.timeoutMs,
    approve,
    signal,
    onEvent,
  });
  const changed = pathsTouched(before, await readTreeState(root)).map((path) => relative(cwd, path));
  if (changed.length > 0) await credit(root, answer, choice);

  const { agent, stopReason, text } = answer;
  const refused = answer.refused.map(({ title }) => oneLine(title, 100));
  const account = [
    stopReason === 'end_turn' ? `${agent} ended its turn.` : `${agent} stopped early (${stopReason}).`,
    changed.length > 0 ? `Changed meanwhile: ${listSome(changed, 30)}` : 'No file changed.',
    ...(refused.length > 0 ? [`It was refused: ${listSome(refused, 5)}. Only the user can change its policy.`] : []),
    '',
    clip(printable(text).trim(), MAX_ANSWER_LENGTH) || 'It said nothing.',
  ].join('\n');
  return stopReason === 'end_turn' ? account : { failed: account };
}

/** So that another agent reviews this work, and the router learns how it fares. */
async function credit(root: string, { agent, model }: Answer, { taskType }: TaskRoute): Promise<void> {
  if (!gitFolder(root) || isLoopsPlan(root) || !hasRecords(root) || readPlanSource(root) === undefined) return;
  await editRecords(root, (store) => {
    new Phases(store).credit(agent);
    // With several tasks under way, there is no telling which one the work was for.
    const { plan, tasks } = store.read();
    const [only, other] = tasks.filter(({ key }) => findTask(plan, key)?.mark === 'in_progress');
    if (only && !other) new Tasks(store).claim(only.key, { agent, model, task_type: taskType, turn: 0 });
  });
}
