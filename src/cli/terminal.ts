import { Chalk, type ChalkInstance } from 'chalk';
import { printable } from '../core/text/printable.ts';

/** One of the two output streams. Text from files, users and agents goes through `printable` on its way here. */
export class Output {
  readonly style: ChalkInstance;
  readonly isTerminal: boolean;
  isUsed = false;

  constructor(private readonly stream: NodeJS.WriteStream) {
    this.isTerminal = Boolean(stream.isTTY) && process.env.TERM !== 'dumb';
    this.style = new Chalk({ level: hasColour(this.isTerminal) ? 1 : 0 });
  }

  get columns(): number {
    return this.stream.columns || 80;
  }

  get rows(): number {
    return this.stream.rows || 24;
  }

  write(text: string | Buffer): void {
    this.isUsed = true;
    if (this.stream.writable) this.stream.write(text);
  }
}

/** As in Node itself, `FORCE_COLOR` has the last word, and its 0 means none. */
function hasColour(isTerminal: boolean): boolean {
  const { FORCE_COLOR, NO_COLOR } = process.env;
  return FORCE_COLOR ? !['0', 'false'].includes(FORCE_COLOR) : isTerminal && !NO_COLOR;
}

/** Results go to stdout; progress and warnings go to stderr. */
export class Terminal {
  readonly stderr = new Output(process.stderr);
  /** An error is to be printed as JSON too, unless a result has been. */
  failsInJson = false;
  private progressLines = 0;

  constructor(
    private readonly program: string,
    readonly stdout = new Output(process.stdout),
  ) {}

  /** For words that would be the result, where something else is. It prints them on stderr. */
  aside(): Terminal {
    return new Terminal(this.program, this.stderr);
  }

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

  /** Status lines that the next output replaces. They are shown only on a terminal. */
  progress(status: string | readonly string[] | undefined): void {
    const { stderr } = this;
    const lines = [status ?? []].flat().slice(0, stderr.rows - 1);
    if (!stderr.isTerminal || lines.length + this.progressLines === 0) return;
    const toStart = `\r${'\x1b[A'.repeat(Math.max(0, this.progressLines - 1))}\x1b[J`;
    const shown = lines.map((line) => printable(line).replace(/[\t\n]/g, ' ')).join('\n');
    // With wrapping off, the terminal cuts a long line itself, however wide its characters are.
    stderr.write(toStart + (shown && `\x1b[?7l${stderr.style.dim(shown)}\x1b[?7h`));
    this.progressLines = lines.length;
  }
}
