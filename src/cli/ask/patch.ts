import { relative } from 'node:path';
import type { Context } from '../../core/context.ts';
import { keepPatch, withDraft } from '../../core/patch/draft.ts';
import { Sandbox } from '../../core/sandbox/sandbox.ts';
import { isSandboxed } from '../../core/sandbox/wanted.ts';
import { printable } from '../../core/text/printable.ts';
import type { CommandContext } from '../command.ts';
import { EXIT } from '../exit.ts';
import type { Asker } from './asker.ts';
import type { AskFlags } from './manual.ts';

/** One turn on a copy of the user's files. stdout gets a patch only if the turn ends well. */
export function askForPatch(
  asker: Asker,
  message: string,
  { context, flags, terminal, signal }: CommandContext & { context: Context; flags: AskFlags },
): Promise<number> {
  const warn = (warning: string) => terminal.warn(warning);
  const sandbox = isSandboxed(context, flags) ? new Sandbox(context.config, warn) : undefined;
  return withDraft(context, { installs: true, sandbox, signal }, async (draft) => {
    let reading: Promise<Buffer> | undefined;
    const read = () => (reading ??= draft.patch(warn));
    let code: number | undefined;
    try {
      code = await asker.ask(message, { ...draft, result: async () => ({ patch: (await read()).toString() }) });
      return code;
    } finally {
      const patch = await read();
      if (patch.length === 0) {
        if (code === EXIT.ok) warn('the agent changed no file, so the patch is empty');
      } else if (code !== EXIT.ok)
        warn(`its edits are kept in ${relative(context.cwd, keepPatch(context.root, patch))}`);
      else if (!flags.json && !flags.events)
        terminal.stdout.write(terminal.stdout.isTerminal ? printable(patch.toString()) : patch);
    }
  });
}
