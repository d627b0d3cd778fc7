import { at, entriesOf, flatten, isRecord, scalarText } from './formats.ts';
import { type Step, stepsOf } from './pipelines.ts';
import { commandsOf, DROPPED, type ShellCommand, UNREACHED } from './shell.ts';

/** A file's scripts, targets or jobs by name. Each is read only when it is asked for. */
export type Scripts = Map<string, () => Promise<ShellCommand[]>>;

async function excused(commands: Promise<ShellCommand[]>, excuse: string | undefined): Promise<ShellCommand[]> {
  return (await commands).map((command) => ({ ...command, excuse: excuse ?? command.excuse }));
}

async function inTurn(steps: readonly Promise<ShellCommand[]>[]): Promise<ShellCommand[]> {
  return (await Promise.all(steps)).flat();
}

function packageScripts(data: unknown): Scripts {
  const scripts = entriesOf(at(data, 'scripts'));
  const withHooks = (name: string) =>
    [`pre${name}`, name, `post${name}`].map((each) => commandsOf(scalarText(at(data, 'scripts', each))));
  return new Map(scripts.map(([name]) => [name, () => inTurn(withHooks(name))]));
}

function polarisChecks(data: unknown): Scripts {
  const checks = entriesOf(at(data, 'qa', 'checks'));
  return new Map(
    checks.map(([name, check]) => [name, () => commandsOf(scalarText(isRecord(check) ? check.run : check))]),
  );
}

function toxCommands(data: unknown): Scripts {
  const lines = (flatten(data).get('testenv.commands') ?? []).flatMap((value) =>
    value.replace(/\\\n|\{posargs:?|\}/g, ' ').split('\n'),
  );
  const steps = () =>
    lines.map((line) => excused(commandsOf(line.replace(/^\s*-/, '')), /^\s*-/.test(line) ? DROPPED : undefined));
  return new Map([['test', () => inTurn(steps())]]);
}

function shellScript(text: unknown): Scripts {
  return new Map([['script', () => commandsOf(scalarText(text))]]);
}

function makeTargets(data: unknown): Scripts {
  const source = scalarText(data).replace(/\\\n\s*/g, ' ');
  const variables = new Map([['MAKE', 'make']]);
  for (const [, name = '', sign, value = ''] of source.matchAll(/^(?:export +|override +)?(\w+) *([:?+]*)= *(.*)/gm)) {
    variables.set(name, sign === '+' ? `${variables.get(name) ?? ''} ${value}` : value);
  }
  const expand = (text: string) =>
    text.replace(/\$[({](\w+)[)}]/g, (_, name: string) => variables.get(name) ?? `$${name}`);
  const ignoresAll =
    /^\.IGNORE\b|^MAKEFLAGS.*(\s-\w*[in]\b|--ignore-errors|--dry-run)|^SHELL *:?= *\S*(true|echo)\b/m.test(source);
  const settings = [...variables]
    .filter(([name]) => /OPTS$|FLAGS$/.test(name))
    .map(([name, value]) => ({ words: [`${name}=${value}`] }));

  const scripts: Scripts = new Map();
  for (const [, names = '', needs = '', inline = '', body = ''] of source.matchAll(
    /^([^\s:=#][^:=\n]*)::?(?!=)([^;\n]*);?(.*)((?:\n(?:\t.*|#.*|(?:if|else|endif).*|(?=\n)))*)/gm,
  )) {
    let condition: string | undefined;
    const prerequisites = needs.replace(/#.*/, '').match(/\S+/g) ?? [];
    const steps = () =>
      [...prerequisites.map((need) => `make ${need}`), inline, ...body.split('\n')].map((line) => {
        if (/^(if|endif)/.test(line)) condition = line.startsWith('if') ? UNREACHED : undefined;
        const [, prefix = '', command = ''] = /^\s*([@+-]*)(.*)/.exec(/^(if|else|endif)/.test(line) ? '' : line) ?? [];
        return excused(
          commandsOf(expand(expand(command)).replaceAll('$$', '$')),
          ignoresAll || prefix.includes('-') ? DROPPED : condition,
        );
      });
    for (const name of names.trim().split(/\s+/))
      scripts.set(name, async () => [...settings, ...(await inTurn(steps()))]);
  }
  return scripts;
}

/** Recipes differ from make's in their indentation, parameters and variables. */
function justRecipes(data: unknown): Scripts {
  const source = scalarText(data)
    .replace(/^ +/gm, '\t')
    .replace(/^@?([\w-]+)[^:\n]*:(?!=)/gm, '$1:')
    .replace(/\{\{ *(\w+) *\}\}/g, '$($1)');
  return makeTargets(source);
}

function pipelineSteps(data: unknown): Scripts {
  const commands = ({ script, variables, excuse }: Step) => [
    Promise.resolve(variables.map((variable) => ({ words: [variable] }))),
    excused(commandsOf(script, true), excuse),
  ];
  return new Map([['pipeline', () => inTurn(stepsOf(data).flatMap(commands))]]);
}

export const SCRIPT_READERS = {
  packageScripts,
  polarisChecks,
  toxCommands,
  shellScript,
  makeTargets,
  justRecipes,
  pipelineSteps,
};
