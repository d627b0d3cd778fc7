import { type CommandContext, defineCommand, expectNoWords } from '../cli/command.ts';
import { EXIT, exitCodeOf } from '../cli/exit.ts';
import { type LoopFlags, manual, MAX_JOBS } from '../cli/loop/manual.ts';
import { withPipedInput } from '../cli/stdin.ts';
import { findProject } from '../core/config/locations.ts';
import { InputError } from '../core/errors.ts';
import type { LoopOptions } from '../core/loop/options.ts';
import { parseAllowance } from '../core/qa/guard/allow.ts';
import { formatBytes, plural } from '../core/text/units.ts';
import { openContext, type Context } from '../core/context.ts';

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
  const options = optionsOf(flags, await taskOf(flags, words, session), session);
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
    view.finish(ending);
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

/** Without words there is no task, whatever is piped in: a loop that is resumed in CI must not wait on its stdin. */
async function taskOf(flags: LoopFlags, words: string[], { signal }: CommandContext): Promise<string | undefined> {
  if (words.length === 0) return undefined;
  const typed = words.join(' ');
  const task = (flags.stdin ? await withPipedInput(typed, signal) : typed).trim();
  if (!task)
    throw new InputError('the task is empty', 'Say what is to be done, or give no task to go on with the plan.');
  return task;
}

function racersOf({ race, agent }: LoopFlags): string[] | undefined {
  const racers = race && [
    ...new Set(
      race
        .flatMap((names) => names.split(','))
        .map((name) => name.trim())
        .filter(Boolean),
    ),
  ];
  if (racers && agent) throw new InputError("--race can't be used with --agent", 'Leave one of them out.');
  if (racers && racers.length < 2)
    throw new InputError('--race needs two different agents or more', 'Write it as in --race claude,codex');
  return racers;
}

function optionsOf(flags: LoopFlags, task: string | undefined, { signal }: CommandContext): LoopOptions {
  const { agent, policy, jobs = 1, tmux, worktree, branch, promise, replace, restart, timeout, silence } = flags;
  const limits = {
    maxIterations: flags['max-iterations'],
    maxTime: flags['max-time'],
    maxTokens: flags['max-tokens'],
    maxCost: flags['max-cost'],
    maxWait: flags['max-wait'],
    timeout,
    silence,
  };
  const allow = (flags.allow ?? []).map(parseAllowance);
  if (jobs > MAX_JOBS.local && !flags.on)
    throw new InputError(
      `--jobs takes at most ${MAX_JOBS.local}, not "${jobs}"`,
      'For more, use a launcher, with --on.',
    );
  const keepGoing = flags['keep-going'];
  return {
    task,
    agent,
    policy,
    jobs,
    tmux,
    worktree,
    keepGoing,
    on: flags.on,
    race: racersOf(flags),
    requireProof: flags['require-proof'],
    branch,
    promise,
    replace,
    restart,
    limits,
    allow,
    signal,
  };
}
