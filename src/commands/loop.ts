import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type CommandContext, defineCommand, expectNoWords } from '../cli/command.ts';
import { EXIT, exitCodeOf } from '../cli/exit.ts';
import { type LoopFlags, manual } from '../cli/loop/manual.ts';
import { optionsOf, taskText } from '../cli/loop/options.ts';
import { staysSilent } from '../cli/stdin.ts';
import { findProject, PLAN_FILE, STATE_FOLDER } from '../core/config/locations.ts';
import { InputError } from '../core/errors.ts';
import type { LoopOptions } from '../core/loop/options.ts';
import { formatBytes, plural, SECOND } from '../core/text/units.ts';
import { openContext, type Context } from '../core/context.ts';

const STDIN_PATIENCE = 5 * SECOND;

export default defineCommand(manual, async ({ flags, words, ...session }) => {
  if (flags.serve) {
    await (await import('../core/launch/serve.ts')).serve(process.stdin, process.stdout, session.signal);
    return EXIT.ok;
  }
  if (flags.stop || flags.clean) {
    expectNoWords(words);
    if (flags.stop) await stop(session);
    if (flags.clean) await clean(session);
    return EXIT.ok;
  }
  const context = await openContext();
  const options = { ...optionsOf(flags, session.signal), ...(await taskOf(context, flags, words, session)) };
  if (flags['dry-run']) {
    const { showDryRun } = await import('../cli/loop/dry-run.ts');
    await showDryRun(context, options, session.terminal, flags.json || flags.events);
    return EXIT.ok;
  }
  return loop(context, flags, options, session);
});

async function loop(
  context: Context,
  flags: LoopFlags,
  options: LoopOptions,
  { terminal }: CommandContext,
): Promise<number> {
  const [{ runLoop }, { LoopView }] = await Promise.all([
    import('../core/loop/loop.ts'),
    import('../cli/loop/view.ts'),
  ]);
  const view = await LoopView.open(terminal, flags);
  try {
    const ending = await runLoop(context, { ...options, approve: await view.approver(), onEvent: view.show });
    view.finish(ending, flags);
    return ending.error ? exitCodeOf(ending.error) : EXIT.ok;
  } finally {
    view.close();
  }
}

async function stop({ terminal, signal }: CommandContext): Promise<void> {
  const { stopLoop } = await import('../core/loop/state/lock.ts');
  const wasRunning = await stopLoop(findProject(process.cwd()) ?? process.cwd(), signal);
  terminal.note(
    wasRunning ? 'The loop has stopped. Run polaris-loop to go on.' : 'No loop is running in this checkout.',
  );
}

async function clean({ terminal }: CommandContext): Promise<void> {
  const { removed, bytes, left } = await (await import('../core/workspace/disk.ts')).emptyPools();
  const rest = left > 0 ? ` ${plural(left, 'other')} in use, or with a turn that a crash cut short, stayed.` : '';
  terminal.note(`Removed ${plural(removed, 'workspace')} of ${formatBytes(bytes)}.${rest}`);
}

/** A loop that is resumed, as in CI, must not wait on a stdin that has only been left open. */
async function taskOf(
  { root }: Context,
  flags: LoopFlags,
  words: string[],
  { terminal, signal }: CommandContext,
): Promise<Pick<LoopOptions, 'task' | 'isPiped'>> {
  const isGiven = words.length > 0 || flags.file !== undefined;
  const mayResume = [PLAN_FILE, join(STATE_FOLDER, 'loop-state.yaml')].some((file) => existsSync(join(root, file)));
  if (!isGiven && flags.stdin && mayResume && !flags.replace && (await staysSilent(STDIN_PATIENCE))) {
    terminal.warn('no task came on stdin, so the loop goes on with its plan. To wait for one, add --file -');
    return {};
  }
  const { text: task, isPiped } = await taskText(words, flags, signal);
  if (!task && isGiven)
    throw new InputError('the task is empty', 'Say what is to be done, or give no task to go on with the plan.');
  return task ? { task, isPiped } : {};
}
