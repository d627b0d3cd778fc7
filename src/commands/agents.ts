import { type AgentsInvocation, manual } from '../cli/agents/manual.ts';
import { defineCommand } from '../cli/command.ts';
import { InputError } from '../core/errors.ts';
import { suggest } from '../core/text/suggest.ts';
import { openContext, type Context } from '../core/context.ts';

type Action = (context: Context, invocation: AgentsInvocation) => number | Promise<number>;

const ACTIONS = new Map<string, () => Promise<Action>>([
  ['list', async () => (await import('../cli/agents/list.ts')).list],
  ['add', async () => (await import('../cli/agents/edit.ts')).add],
  ['remove', async () => (await import('../cli/agents/edit.ts')).remove],
  ['check', async () => (await import('../cli/agents/check.ts')).check],
]);

const ADD_FLAGS = ['policy', 'model', 'env', 'pass-env', 'preset', 'remote-folder', 'default'] as const;

export default defineCommand(manual, async ({ words: [name = 'list', ...words], ...invocation }) => {
  const action = await ACTIONS.get(name)?.();
  if (!action) throw new InputError(`unknown command "${name}"`, suggest(name, [...ACTIONS.keys()]));
  const misplaced = name === 'add' ? undefined : ADD_FLAGS.find((flag) => invocation.flags[flag]);
  if (misplaced) throw new InputError(`--${misplaced} can't be used with ${name}`, 'It goes with add.');
  return action(await openContext(), { ...invocation, words });
});
