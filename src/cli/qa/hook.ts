import { existsSync, realpathSync } from 'node:fs';
import * as z from 'zod/mini';
import { currentDepth } from '../../core/agents/environment.ts';
import { findProject } from '../../core/config/locations.ts';
import { asExpected, InputError } from '../../core/errors.ts';
import { gitFolder } from '../../core/git/folder.ts';
import { type HookName, HOOKS } from '../../core/init/hooks.ts';
import { beginConversation, judgeConversation } from '../../core/qa/conversation.ts';
import { parseJson } from '../../core/text/json.ts';
import type { CommandContext } from '../command.ts';
import { EXIT } from '../exit.ts';
import { readPipedInput } from '../stdin.ts';

const eventSchema = z.object({
  hook_event_name: z.optional(z.string()),
  session_id: z.optional(z.string()),
  conversation_id: z.optional(z.string()),
  cwd: z.optional(z.string()),
  // Cursor's: how the turn ended, and how often the hook has sent it back.
  status: z.optional(z.string()),
  loop_count: z.optional(z.number()),
});

/** Answers one call of an agent's hook. Exit code 2 would send the agent back, so a failure of Polaris's own is only told. */
export async function answerHook(name: HookName, { terminal, signal }: CommandContext): Promise<number> {
  // An agent that Polaris started is judged by whatever started it.
  if (currentDepth() > 0) return EXIT.ok;
  const { events, refusal: sendBack, notice: show } = HOOKS[name];
  const tell = (text: string, mayFollowUp: boolean) => {
    if (show) terminal.json(show(text));
    // The only way to the person is through the agent, which costs a turn.
    else if (mayFollowUp) terminal.json(sendBack(`${text}\n\nThis is for the user. Pass it on, and change nothing.`));
    else terminal.warn(text);
  };
  let event: z.output<typeof eventSchema> | undefined;
  // Cursor runs Claude Code's hooks too, and spells their events in its own case.
  const isStart = () => event?.hook_event_name?.toLowerCase() === events.start.toLowerCase();
  try {
    event = eventSchema.safeParse(parseJson(await readPipedInput(signal))).data;
    if (!event) throw new InputError("--hook reads the agent's event, as JSON, from stdin");
    // A turn that the user stopped, or that failed, claims nothing.
    if (event.status === 'aborted' || event.status === 'error') return EXIT.ok;
    const root = findProject(event.cwd && existsSync(event.cwd) ? realpathSync(event.cwd) : process.cwd());
    if (!root || !gitFolder(root)) return EXIT.ok;
    const id = event.conversation_id ?? event.session_id ?? '';
    if (isStart()) await beginConversation(root, id);
    else {
      const { refusal, notice } = await judgeConversation(root, id, signal);
      if (refusal) terminal.json(sendBack(refusal));
      else if (notice) tell(notice, true);
    }
  } catch (error) {
    const expected = asExpected(error);
    if (!expected || signal.aborted) throw error;
    // This would come again at the end of the turn that passes it on.
    tell(`Polaris could not check this change: ${expected.message}`, !isStart() && !event?.loop_count);
  }
  return EXIT.ok;
}
