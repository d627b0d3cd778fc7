import { withTree } from '../../../indexing/parser.ts';
import { copyTree, type Syntax } from '../code/syntax.ts';

/** A command that a script runs. */
export interface ShellCommand {
  /** Its words, without quotes, and with the variables that are set for it first. */
  readonly words: readonly string[];
  /** Why its failure might not fail the script. */
  readonly excuse?: string;
}

export const DROPPED = 'its failure is ignored';
export const UNREACHED = 'it may not be reached';

interface Shell {
  stopsOnError: boolean;
  pipesFail: boolean;
  hasLeft: boolean;
  readonly variables: Map<string, string>;
  readonly functions: Map<string, Syntax>;
}

/** Reads a script without running it. `stopsOnError` is whether it starts with `set -e`. */
export async function commandsOf(script: string, stopsOnError = false): Promise<ShellCommand[]> {
  const root = await withTree('bash', script, (tree) => copyTree(tree, script, {}));
  const shell = {
    stopsOnError: stopsOnError || /^#!.* -\w*e/.test(script),
    pipesFail: false,
    hasLeft: false,
    variables: new Map(),
    functions: new Map(),
  };
  return root ? read(root, shell) : [];
}

const passesOn = (text: string) =>
  /\b(exit|return) +("?\$|[1-9])|^false\b|\w+=("?\$\?|1\b)|\b(die|fail|abort)\b|^exit$/.test(text);

function read(node: Syntax, shell: Shell, excuse?: string): ShellCommand[] {
  const { type, children } = node;
  const [first, second] = children;
  if (type === 'function_definition' && second) {
    shell.functions.set(node.textOf('name'), second);
    return [];
  }
  const called = type === 'command' && shell.functions.get(node.textOf('name'));
  if (called) {
    const functions = new Map([...shell.functions].filter(([, body]) => body !== called));
    const inBody = read(called, { ...shell, functions }, excuse);
    // A function that uses its arguments may run them.
    if (!/"?\$[@*1]/.test(called.text)) return inBody;
    return [...inBody, { words: command(node, shell, excuse).words.slice(1), excuse }];
  }
  if (type === 'command' || type === 'variable_assignment')
    return [
      command(node, shell, excuse),
      ...children.filter((child) => child.text.includes('$(')).flatMap((child) => read(child, shell, excuse)),
    ];
  if (type === 'negated_command') return children.flatMap((child) => read(child, shell, excuse ?? DROPPED));
  if (type === 'list' && first && second) {
    const isOr = node.operator === '||';
    const left = read(first, shell, excuse ?? (isOr && !passesOn(second.text) ? DROPPED : undefined));
    const isSure = !isOr && !/^(\[|test |false\b)/.test(first.text);
    if (!isSure && /^exit( 0)?$/.test(second.text)) shell.hasLeft = true;
    return [...left, ...read(second, shell, excuse ?? (isSure ? undefined : UNREACHED))];
  }
  if (type === 'pipeline') {
    return children.flatMap((child) =>
      read(child, shell, excuse ?? (shell.pipesFail || child === children.at(-1) ? undefined : DROPPED)),
    );
  }
  if (type === 'if_statement' || type === 'case_statement' || type === 'while_statement') {
    const isChecked = passesOn(node.text);
    return children.flatMap((child) => {
      if (child.field !== 'condition') return read(child, shell, excuse ?? UNREACHED);
      const condition = child.type === 'negated_command' ? (child.child(0) ?? child) : child;
      return read(condition, shell, excuse ?? (isChecked ? undefined : DROPPED));
    });
  }
  if (!/^(program|compound_statement|subshell|do_group)$/.test(type))
    return children.flatMap((child) => read(child, shell, excuse));

  return children.flatMap((child, index) => {
    const rest = node.text.slice(child.end - node.start);
    const isLast = index === children.length - 1;
    const isChecked = /\$\?|PIPESTATUS/.test(rest) || passesOn(child.text) || child.text.startsWith('exec ');
    const isInBackground = /^ *&(?!&)/.test(rest);
    const isLost = isInBackground || !(isLast || shell.stopsOnError || isChecked);
    return read(child, shell, excuse ?? (shell.hasLeft ? UNREACHED : isLost ? DROPPED : undefined));
  });
}

function command(node: Syntax, shell: Shell, excuse: string | undefined): ShellCommand {
  const expand = (text: string) =>
    text.replace(/\$\{?(\w+)\}?/g, (whole, name: string) => shell.variables.get(name) ?? whole);
  const parts = node.type === 'command' ? node.children.filter(({ type }) => !type.endsWith('redirect')) : [node];
  const words = parts.flatMap(({ text, type }) =>
    type.endsWith('expansion') ? expand(text).split(' ') : expand(text).replace(/["']/g, ''),
  );
  const line = words.join(' ');
  if (node.type !== 'command') shell.variables.set(node.textOf('name'), line.slice(line.indexOf('=') + 1));
  if (/^set .*(-[a-z]*e|-o errexit)/.test(line)) shell.stopsOnError = true;
  if (/^set .*(\+[a-z]*e|\+o errexit)|^trap .*exit 0/.test(line)) shell.stopsOnError = false;
  if (/^set .*pipefail/.test(line)) shell.pipesFail = !line.includes('+o');
  if (/^exit( 0)?$|^trap .*exit 0/.test(line)) shell.hasLeft = true;
  return { words, excuse };
}
