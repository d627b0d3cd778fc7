import { statusData } from '../../core/report/status-data.ts';
import { watchStatus } from '../../core/report/status-watch.ts';
import type { Status } from '../../core/report/status.ts';
import { oneLine } from '../../core/text/printable.ts';
import type { Context } from '../../core/context.ts';
import type { CommandContext } from '../command.ts';
import type { Output } from '../terminal.ts';
import { layOutScreen } from './layout.ts';
import { Screen } from './screen.ts';
import { sectionsOf } from './sections.ts';

/** Keeps the dashboard on the screen until q is pressed or the command is interrupted. */
export async function watchOnScreen(context: Context, { terminal, signal }: CommandContext): Promise<void> {
  const quit = new AbortController();
  const screen = new Screen(terminal.stdout, () => quit.abort());
  try {
    for await (const status of watchStatus(context, AbortSignal.any([signal, quit.signal])))
      screen.show(() => frameOf(status, terminal.stdout));
  } catch (error) {
    if (error !== quit.signal.reason) throw error;
  } finally {
    screen.close();
  }
  signal.throwIfAborted();
}

/** For a pipe or a log: prints the status again each time that more than the clock has changed. */
export async function watchInPipe(
  context: Context,
  signal: AbortSignal,
  print: (status: Status) => void | Promise<void>,
): Promise<void> {
  let printed = '';
  for await (const status of watchStatus(context, signal)) {
    const data = JSON.stringify(statusData(status));
    if (data !== printed) await print(status);
    printed = data;
  }
  signal.throwIfAborted();
}

function frameOf(status: Status, { style, columns, rows }: Output): string[] {
  const [problem, ...more] = status.problems.map((each) => style.yellow(oneLine(each)));
  const problems = problem ? [{ label: 'Problems', summary: problem, lines: more }] : [];
  const lines = layOutScreen([...problems, ...sectionsOf(status, style, true)], style, { columns, rows: rows - 1 });
  return Array.from({ length: rows }, (_, row) => (row === rows - 1 ? style.dim('q quits') : (lines[row] ?? '')));
}
