import { enabledAgents } from '../../agents/registry.ts';
import { allowsAll, type Policy } from '../../config/vocabulary.ts';
import { InputError } from '../../errors.ts';
import { parseRoute } from '../../models/route.ts';
import { type Task, taskWords } from '../../plan/plan.ts';
import { routeTask, type TaskRoute } from '../../routing/task.ts';
import type { Context } from '../../context.ts';
import type { LoopOptions } from '../options.ts';

type Preferences = Pick<LoopOptions, 'agent' | 'policy' | 'approve'>;

/** The agents that may be given tasks. It throws if there are none. */
export function workersOf(context: Context, { agent, policy, approve }: Preferences): string[] {
  // The router explains what is missing, if anything is.
  routeTask(context, { prompt: '', agent, edits: true });
  const atHand = enabledAgents(context.config).filter(
    ({ name, installed, remote }) => installed && !remote && (!agent || name === parseRoute(agent).name),
  );
  const canEdit = (granted: Policy) => allowsAll(granted) || (granted === 'ask' && approve !== undefined);
  const workers = atHand.filter((each) => canEdit(policy ?? each.policy));
  if (workers.length > 0) return workers.map(({ name }) => name);

  const granted = policy ?? atHand[0]?.policy;
  throw new InputError(
    `no agent could edit a file under the policy "${granted}"${granted === 'ask' ? ', with nobody at a terminal to ask' : ''}`,
    'Add --policy auto, which lets agents edit files and run commands, or --policy sandbox, which confines them too.',
  );
}

/** Routes a task among `workers`. Undefined if there are none. */
export function routeAmong(
  context: Context,
  task: Task,
  workers: readonly string[],
  agent?: string,
): TaskRoute | undefined {
  if (workers.length === 0) return undefined;
  const exclude = enabledAgents(context.config).flatMap(({ name }) => (workers.includes(name) ? [] : [name]));
  return routeTask(context, { prompt: taskWords(task), agent, exclude, edits: true });
}
