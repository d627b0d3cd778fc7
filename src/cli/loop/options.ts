import { InputError } from '../../core/errors.ts';
import type { LoopOptions } from '../../core/loop/options.ts';
import { parseAllowance } from '../../core/qa/guard/allow.ts';
import { readInputText } from '../../core/text/input.ts';
import { MB } from '../../core/text/units.ts';
import { readPipedInput } from '../stdin.ts';
import { type AttemptFlags, type LoopFlags, MAX_JOBS } from './manual.ts';

/** The words, the file and what is piped in, in that order. */
export async function taskText(
  words: readonly string[],
  { file, stdin }: Pick<AttemptFlags, 'file' | 'stdin'>,
  signal: AbortSignal,
): Promise<{ text: string; isPiped: boolean }> {
  const written = file && file !== '-' ? await readInputText(file, 4 * MB, 'Save it as UTF-8.', signal) : '';
  const piped = file === '-' || (stdin && !file) ? await readPipedInput(signal) : '';
  const text = [words.join(' '), written, piped].flatMap((part) => part.trim() || []).join('\n\n');
  return { text, isPiped: piped.trim() !== '' };
}

export function optionsOf(flags: AttemptFlags & Partial<LoopFlags>, signal: AbortSignal): LoopOptions {
  const { agent, policy, jobs = 1, on, branch, onto, promise, timeout, silence } = flags;
  const { tmux = false, worktree = false, replace = false, restart = false, 'keep-going': keepGoing = false } = flags;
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
  if (jobs > MAX_JOBS.local && !on)
    throw new InputError(
      `--jobs takes at most ${MAX_JOBS.local}, not "${jobs}"`,
      'For more, use a launcher, with --on.',
    );
  return {
    agent,
    policy,
    jobs,
    tmux,
    worktree,
    keepGoing,
    on,
    race: racersOf(flags),
    requireProof: flags['require-proof'],
    exam: flags.exam,
    branch,
    onto,
    promise,
    replace,
    restart,
    limits,
    allow,
    signal,
  };
}

function racersOf({ race, agent }: AttemptFlags): string[] | undefined {
  const racers = race && [...new Set(race.flatMap((names) => names.split(',')).flatMap((name) => name.trim() || []))];
  if (racers && agent) throw new InputError("--race can't be used with --agent", 'Leave one of them out.');
  if (racers && racers.length < 2)
    throw new InputError('--race needs two different agents or more', 'Write it as in --race claude,codex');
  return racers;
}
