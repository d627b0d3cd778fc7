import { dryRun } from '../../core/loop/dry-run.ts';
import type { LoopOptions } from '../../core/loop/options.ts';
import { oneLine, printable } from '../../core/text/printable.ts';
import type { Context } from '../../core/context.ts';
import type { Terminal } from '../terminal.ts';
import { showIndexEvents } from '../views/index-events.ts';

export async function showDryRun(
  context: Context,
  options: LoopOptions,
  terminal: Terminal,
  asJson: boolean,
): Promise<void> {
  const { style } = terminal.stdout;
  for await (const call of dryRun(context, options, { signal: options.signal, onEvent: showIndexEvents(terminal) })) {
    if (asJson) terminal.json(call);
    else {
      terminal.print(style.bold(`── ${call.stage}: ${oneLine(call.subject, 100)}`));
      terminal.print(style.cyan(oneLine(`── goes to ${call.agent ?? 'nobody'}: ${call.reason}`)));
      terminal.print(`\n${printable(call.prompt).trimEnd()}\n`);
    }
  }
}
