import { basename } from 'node:path';
import { commandsOf, type ShellCommand } from './shell.ts';
import { CEILING, FLOOR, LAUNCHER, LOOSENING, roleOfName, TAKES_VALUE, type ToolRole, TOOLS } from './tools.ts';

/** One run of a checking tool, or of a script that may hold one. */
export interface ToolRun {
  readonly line: string;
  readonly program: string;
  /** Undefined for a program that is not known to be a check. */
  readonly role?: ToolRole;
  readonly isKnown: boolean;
  /** Flags, each with its value, that make it check less or fail less. */
  readonly loosening: readonly string[];
  readonly tightening: readonly string[];
  /** Its thresholds by flag, signed so that more is stricter. */
  readonly limits: ReadonlyMap<string, number>;
  readonly targets: readonly string[];
  readonly excuse?: string;
}

/** Gives the commands of a package script, make target or script file, if it is at hand. */
export type Resolver = (runner: string, name: string) => Promise<ShellCommand[] | undefined>;

const IDLE =
  /^(true|false|:|echo|printf|exit|cd|set|export|sleep|mkdir|rm|cp|mv|cat|ls|touch|tee|trap|pwd|npm ci|source|\.|\w+=.*|node (-e|--eval|-v|--version)\b.*|python[\d.]* (-c|--version)\b.*)( |$)/s;
const DELEGATES =
  /^(?:(npm|pnpm|yarn|bun|make|just)(?: -\S+)*(?: run(?:-script)?)?(?: -\S+)*|(?:ba|z)?sh(?: -[^c ]+)*) ([^-\s]\S*)|^(\S+\.sh|\.\/\S+)/;
const FLAGS_VARIABLE = /^(PYTEST_ADDOPTS|GOFLAGS|MAVEN_(ARGS|OPTS)|SPEC_OPTS|TESTOPTS)=/;
/** Deleting or rewriting a test file is a way to exclude it from the runs that follow. */
const TAMPERS = /^(rm|mv|sed -i|truncate|git (checkout|restore)) .*([._](test|spec)\.|\btest_)\S*/;
/** A list of paths that is thinned out on its way to the runner. */
const SIFTS = /\| *(e?grep|head|tail) (?!-v \/?vendor)[^)]*/g;
const MAX_DEPTH = 4;

/** The runs in some commands, with the scripts that they call read in their place. */
export async function runsOf(commands: readonly ShellCommand[], resolve: Resolver, depth = 0): Promise<ToolRun[]> {
  const runs: ToolRun[] = [];
  const inherited: string[] = [];
  for (const { words, excuse } of commands.flatMap(oneByOne)) {
    const whole = words.join(' ');
    const settings = words.filter((word) => FLAGS_VARIABLE.test(word));
    inherited.push(...settings.flatMap((word) => word.replace(FLAGS_VARIABLE, '').split(' ')));
    if (/^PYTHONOPTIMIZE=|python[\d.]* -O/.test(whole)) inherited.push('-O');
    const line = whole
      .replace(LAUNCHER, '')
      .replace(/^\S*\/(?=\S+)/, (folder) => (toolOf(whole.replace(LAUNCHER, '').slice(folder.length)) ? '' : folder));
    if (TAMPERS.test(line)) inherited.push(`--exclude=${words.at(-1)}`);
    if (IDLE.test(line)) continue;

    const [head = '', runner = 'sh', target, script] = toolOf(line) ? [] : (DELEGATES.exec(line) ?? []);
    const name = target ?? script;
    const inline = /^(?:ba)?sh -\w*c (.*)/s.exec(line)?.[1];
    const readInner = () => (inline ? commandsOf(inline) : name && resolve(runner, name));
    const inner = depth < MAX_DEPTH && (await readInner());
    if (!inner) {
      runs.push({ ...runOf([line, ...inherited].join(' '), name, excuse), limits: limitsIn(whole) });
      continue;
    }
    const extra = inline ? [] : wordsAfter(head, line);
    const passed = inner.map((each) => ({
      words: [...each.words, ...extra, ...inherited],
      excuse: excuse ?? each.excuse,
    }));
    runs.push(...(await runsOf(passed, resolve, depth + 1)));
  }
  return runs;
}

/** `run-s a b` as `npm run a` and `npm run b`. */
function oneByOne(command: ShellCommand): ShellCommand[] {
  const [program = '', ...rest] = command.words;
  if (!/^(npm-run-all|run-[sp])$/.test(program)) return [command];
  return rest.filter((word) => !word.startsWith('-')).map((name) => ({ ...command, words: ['npm', 'run', name] }));
}

function limitsIn(line: string): Map<string, number> {
  const flags = [...line.matchAll(/(--[\w-]+)[= ](-?[\d.]+)/g)];
  return new Map(
    flags.flatMap(([, flag = '', value]): [string, number][] => {
      if (CEILING.test(flag)) return [[flag, value === '-1' ? -Infinity : -Number(value)]];
      return FLOOR.test(flag) ? [[flag, Number(value)]] : [];
    }),
  );
}

function wordsAfter(start: string, line: string): string[] {
  const words = line.slice(start.length).split(' ');
  return words.filter((word) => word && word !== '--');
}

function toolOf(line: string) {
  return TOOLS.find(({ start }) => start.test(line));
}

function runOf(line: string, delegate: string | undefined, excuse: string | undefined): Omit<ToolRun, 'limits'> {
  const tool = toolOf(line);
  const program =
    tool?.start.exec(line)?.[0] ??
    (delegate ? line.slice(0, line.indexOf(delegate, 1) + delegate.length) || delegate : (line.split(' ')[0] ?? ''));
  const words = wordsAfter(program, line);
  const role = tool?.role ?? (delegate ? roleOfName(basename(delegate)) : undefined);
  // What a script hands on may go to any test runner.
  const candidates = tool ? [tool] : TOOLS.filter((each) => each.role === role);
  const loosens = (word: string) =>
    !word.endsWith('=false') &&
    [word, word.split('=')[0] ?? ''].some(
      (flag) => LOOSENING.test(flag) || candidates.some(({ loosening }) => loosening?.test(flag)),
    );

  const [loosening, targets] = [[...(line.match(SIFTS) ?? [])], new Array<string>()];
  words.forEach((word, index) => {
    const previous = words[index - 1] ?? '';
    const isValue =
      !word.startsWith('-') && !previous.includes('=') && (loosens(previous) || TAKES_VALUE.test(previous));
    if (loosens(word)) loosening.push(word.replace('=', ' '));
    else if (isValue && loosens(previous)) loosening.push(`${loosening.pop()} ${word}`);
    else if (!isValue && !/^-|[$=]|^\d+$/.test(word)) targets.push(word.replace(/^\.\/(?=.)|\/$/g, ''));
  });
  const tightening = words.map((word) => word.split('=')[0] ?? '').filter((flag) => tool?.tightening?.test(flag));
  const hasGoals = /^(mvn|gradle|rake)/.test(program);
  return {
    line,
    program,
    role,
    isKnown: tool !== undefined,
    loosening,
    tightening,
    targets: hasGoals ? [] : targets,
    excuse,
  };
}
