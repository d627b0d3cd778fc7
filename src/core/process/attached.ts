import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { type Exit, type Program, startFailure } from './child.ts';
import { inForeground } from './foreground.ts';
import { startReaper } from './reaper.ts';

const RELAYED = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const;
const FROM_KEYBOARD = new Set(['SIGINT', 'SIGQUIT']);

/**
 * Runs a program as if the user had: with this process's input, output, terminal and signals. Returns the exit code
 * that a shell would give. If a signal kills either of the two, nothing that the program started is left.
 */
export async function runAttached({ command, args, cwd, env = process.env }: Program): Promise<number> {
  const reaper = startReaper();
  let child: ChildProcess | undefined;
  // A key signals the terminal's whole foreground group, and to many programs a second Ctrl-C means more than one.
  const restoreSignals = takeSignals(async (signal) => {
    if (!(FROM_KEYBOARD.has(signal) && (await inForeground()))) child?.kill(signal);
  });
  try {
    const started = spawn(command, args, { cwd, env: { ...env, ...reaper.marker }, stdio: 'inherit' });
    child = started;
    if (started.pid) reaper.watch(started.pid);
    await once(started, 'spawn').catch((error: unknown) => {
      throw startFailure(command, error);
    });
    const { code, signal } = await new Promise<Exit>((resolve) =>
      started.once('exit', (code, signal) => resolve({ code, signal })),
    );
    if (signal) return 128 + constants.signals[signal];
    // What a program leaves running on purpose, such as an editor, is the user's.
    reaper.dismiss();
    return code ?? 0;
  } finally {
    await reaper.reap();
    restoreSignals();
  }
}

/** Sets Polaris's own handlers aside, since they would end this process under a program that carries on. */
function takeSignals(relay: (signal: NodeJS.Signals) => Promise<void>): () => void {
  const listener = (signal: NodeJS.Signals) => void relay(signal);
  const displaced = RELAYED.flatMap((signal) => process.listeners(signal).map((own) => ({ signal, own })));
  for (const signal of RELAYED) process.on(signal, listener);
  for (const { signal, own } of displaced) process.off(signal, own);
  return () => {
    for (const { signal, own } of displaced) process.on(signal, own);
    for (const signal of RELAYED) process.off(signal, listener);
  };
}
