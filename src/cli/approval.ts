import { fstatSync } from 'node:fs';
import { scopeOf } from '../core/agents/policy.ts';
import type { Action, Approval, Approver } from '../core/models/types.ts';
import { inForeground } from '../core/process/foreground.ts';
import { oneLine, printable } from '../core/text/printable.ts';
import { plural } from '../core/text/units.ts';
import { readLines } from './keyboard.ts';
import type { Terminal } from './terminal.ts';

const SHOWN_LINES = 20;

const REPLIES: [words: RegExp, approval: Approval][] = [
  [/^(o|once|y|yes)$/i, 'once'],
  [/^(a|always)$/i, 'always'],
  [/^(r|reject|n|no|)$/i, 'reject'],
];

/** Puts an agent's requests to the person at the terminal. With nobody there, it refuses at once. */
export function terminalApprover(terminal: Terminal, beforePrompt?: () => void): Approver {
  return async (action, signal) => {
    if (!(await isAttended())) return 'reject';
    beforePrompt?.();
    terminal.note(describe(terminal, action));
    const question = `Allow? [o]nce, [a]lways (${oneLine(scopeOf(action), 40)}), [r]eject: `;
    for (;;) {
      const [line = ''] = await readLines(question, signal);
      const reply = REPLIES.find(([words]) => words.test(line.trim()));
      if (reply) return reply[1];
    }
  };
}

/** A script's `&` leaves a job in the foreground group, but gives it `/dev/null` to read. */
export async function isAttended(): Promise<boolean> {
  const readsNothing = !process.stdin.isTTY && fstatSync(0).isCharacterDevice();
  return process.stderr.isTTY && !readsNothing && inForeground();
}

function describe({ stderr: { style } }: Terminal, { title, kind, paths, detail }: Action): string {
  const lines = detail ? printable(detail).trimEnd().split('\n') : [];
  const hidden = lines.length - SHOWN_LINES;
  return [
    `${style.yellow(`The agent asks permission (${kind}):`)} ${style.bold(oneLine(title))}`,
    ...paths.map((path) => `  ${oneLine(path)}`),
    ...lines
      .slice(0, SHOWN_LINES)
      .map((line) => style.dim(`  │ ${oneLine(line).length > 2000 ? oneLine(line, 2000) : line}`)),
    ...(hidden > 0 ? [style.dim(`  │ … and ${plural(hidden, 'more line')}`)] : []),
  ].join('\n');
}
