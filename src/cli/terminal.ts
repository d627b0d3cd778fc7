import { Chalk, type ChalkInstance } from 'chalk';
import { printable } from '../core/text/printable.ts';

/** One of the two output streams. Text from files, users and agents goes through `printable` on its way here. */
export class Output {
  readonly style: ChalkInstance;
  readonly isTerminal: boolean;

  constructor(private readonly stream: NodeJS.WriteStream) {
    this.isTerminal = Boolean(stream.isTTY) && process.env.TERM !== 'dumb';
    this.style = new Chalk({ level: this.isTerminal && !process.env.NO_COLOR ? 1 : 0 });
  }

  get columns(): number {
    return this.stream.columns || 80;
  }

  write(text: string): void {
    if (this.stream.writable) this.stream.write(text);
  }
}

const CLEAR_LINE = '\r\x1b[K';

/** Results go to stdout; progress and warnings go to stderr. */
export class Terminal {
  readonly stdout = new Output(process.stdout);
  readonly stderr = new Output(process.stderr);
  private showsProgress = false;

  constructor(private readonly program: string) {}

  /** Part of the result, exactly as given. */
  write(text: string): void {
    this.progress(undefined);
    this.stdout.write(text);
  }

  /** A line of the result. */
  print(line = ''): void {
    this.write(`${line}\n`);
  }

  json(value: unknown): void {
    this.print(JSON.stringify(value));
  }

  /** A line about the work, on stderr. */
  note(line: string): void {
    this.progress(undefined);
    this.stderr.write(`${line}\n`);
  }

  warn(message: string): void {
    this.note(`${this.stderr.style.yellow(`${this.program}:`)} ${printable(message)}`);
  }

  error(message: string, advice?: string): void {
    this.note(`${this.stderr.style.red(`${this.program}:`)} ${printable(advice ? `${message}\n${advice}` : message)}`);
  }

  /** A status line that the next output replaces. It is shown only on a terminal. */
  progress(line: string | undefined): void {
    if (!this.stderr.isTerminal || (line === undefined && !this.showsProgress)) return;
    const shown = printable(line ?? '').replaceAll('\n', ' ');
    this.stderr.write(CLEAR_LINE + this.stderr.style.dim(shown.slice(0, this.stderr.columns - 1)));
    this.showsProgress = line !== undefined;
  }
}
