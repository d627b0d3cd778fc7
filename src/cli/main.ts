import { asExpected, errorCode, errorMessage, InputError, Interrupted, type StopSignal } from '../core/errors.ts';
import { VERSION } from '../core/installation.ts';
import { ModelError } from '../core/models/types.ts';
import { suggest } from '../core/text/suggest.ts';
import { COMMANDS } from './catalogue.ts';
import type { CommandContext } from './command.ts';
import { EXIT, exitCodeOf } from './exit.ts';
import { renderHelp } from './help.ts';
import { Terminal } from './terminal.ts';

/** Runs `polaris NAME ARGS…`. This is the one place where an error becomes a message and an exit code. */
export async function main([name = '--help', ...args]: readonly string[]): Promise<void> {
  const terminal = new Terminal(COMMANDS.has(name) ? `polaris-${name}` : 'polaris');
  const signal = watchInterruptions();
  process.removeAllListeners('warning').on('warning', ({ message }) => terminal.warn(message));
  process.on('uncaughtException', (error) => process.exit(report(error, terminal)));
  try {
    process.exitCode = await dispatch(name, args, { terminal, signal }).catch(recover);
  } catch (error) {
    process.exitCode = report(signal.aborted ? signal.reason : error, terminal);
  }
  terminal.progress(undefined);
}

async function dispatch(name: string, args: readonly string[], session: CommandContext): Promise<number> {
  const command = (await COMMANDS.get(name)?.())?.default;
  const own = command ? args.slice(0, args.includes('--') ? args.indexOf('--') : undefined) : [name];
  const answer = (text: string) => {
    session.terminal.print(text);
    return EXIT.ok;
  };

  if (own.includes('--version')) return answer(VERSION);
  if (own.includes('--help') || own.includes('-h') || name === 'help') {
    if (command) return answer(renderHelp(`polaris-${name}`, command));
    if (args[0] && COMMANDS.has(args[0])) return dispatch(args[0], ['--help'], session);
    return answer(renderHelp('polaris', await (await import('./overview.ts')).overview()));
  }
  session.terminal.failsInJson = Boolean(command?.failsInJson) && own.includes('--json');
  if (command) return command.execute(args, session);
  if (name === 'completion') return answer(await (await import('./completion.ts')).completionScript(args[0]));
  throw new InputError(`unknown command "${name}"`, suggest(name, [...COMMANDS.keys()]));
}

async function recover(error: unknown): Promise<never> {
  const { isDamage } = await import('../core/store/database.ts');
  throw isDamage(error) ? (await import('../core/context.ts')).recoverFromDamage(error) : error;
}

/** The first signal asks the command to wind down. A second ends it at once, and the reapers take its children. */
function watchInterruptions(): AbortSignal {
  const controller = new AbortController();
  const interrupt = (signal: StopSignal) => controller.abort(new Interrupted(signal));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () =>
      controller.signal.aborted ? process.exit(exitCodeOf(new Interrupted(signal))) : interrupt(signal),
    );
  }
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error) => {
      if (errorCode(error) !== 'EPIPE' && errorCode(error) !== 'EIO') throw error;
      interrupt('SIGPIPE');
    });
  }
  return controller.signal;
}

function report(error: unknown, terminal: Terminal): number {
  const expected = asExpected(error);
  if (terminal.failsInJson && !terminal.stdout.isUsed) {
    const fault = expected instanceof ModelError ? expected.fault : (expected?.kind ?? 'bug');
    terminal.json({ text: '', final_text: '', stop_reason: 'error', error: { fault, message: errorMessage(error) } });
  }
  if (!expected) {
    const trace = error instanceof Error ? error.stack : String(error);
    terminal.error(`internal error: ${trace}`, 'This is a bug in Polaris.');
    return EXIT.bug;
  }
  if (!(expected instanceof Interrupted)) terminal.error(expected.message, expected.advice);
  return exitCodeOf(expected);
}
