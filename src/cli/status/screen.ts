import { emitKeypressEvents, type Key } from 'node:readline';
import type { Output } from '../terminal.ts';

// The alternate screen, with no cursor and no wrapping: a terminal may count a character wider than we do.
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const LEAVE = '\x1b[?7h\x1b[?25h\x1b[?1049l';

/** Takes over the terminal, and gives it back as it was however the process ends or is suspended. */
export class Screen {
  private readonly keyboard = process.stdin.isTTY ? process.stdin : undefined;
  private frame: () => readonly string[] = () => [];
  private shown: readonly string[] = [];

  constructor(
    private readonly output: Output,
    private readonly onQuit: () => void,
  ) {
    process.on('exit', this.leave).on('SIGTSTP', this.suspend);
    process.stdout.on('resize', this.redraw);
    if (this.keyboard) emitKeypressEvents(this.keyboard);
    this.keyboard?.on('keypress', this.onKey).on('error', onQuit);
    this.enter();
  }

  /** `frame` is asked again when the terminal changes size. Only the rows that differ are written. */
  show(frame: () => readonly string[]): void {
    this.frame = frame;
    const lines = frame();
    const changes = Array.from({ length: Math.max(lines.length, this.shown.length) }, (_, row) =>
      lines[row] === this.shown[row] ? '' : `\x1b[${row + 1}H\x1b[2K${lines[row] ?? ''}`,
    );
    this.shown = lines;
    this.output.write(changes.join(''));
  }

  close(): void {
    process.off('exit', this.leave).off('SIGTSTP', this.suspend);
    process.stdout.off('resize', this.redraw);
    this.leave();
    this.keyboard?.off('keypress', this.onKey).pause();
  }

  private enter(): void {
    this.keyboard?.setRawMode(true);
    this.output.write(ENTER);
    this.redraw();
  }

  private readonly leave = (): void => {
    this.output.write(LEAVE);
    this.keyboard?.setRawMode(false);
  };

  private readonly redraw = (): void => {
    this.shown = [];
    this.output.write('\x1b[2J');
    this.show(this.frame);
  };

  private readonly suspend = (): void => {
    this.leave();
    // This returns once the shell has resumed the process.
    process.kill(process.pid, 'SIGSTOP');
    this.enter();
  };

  /** In raw mode the terminal no longer makes signals of these keys. */
  private readonly onKey = (_: unknown, { name, ctrl }: Key): void => {
    if (ctrl && name === 'c') process.kill(process.pid, 'SIGINT');
    else if (ctrl && name === 'z') process.kill(0, 'SIGTSTP');
    else if (ctrl && name === 'l') this.redraw();
    else if (name === 'q') this.onQuit();
  };
}
