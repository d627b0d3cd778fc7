import { at, entriesOf, flatten, isRecord } from './formats.ts';
import { type Command, commandsOf, DROPPED } from './shell.ts';

/** A file's scripts, targets or jobs by name. Each is read only when it is asked for. */
export type Scripts = Map<string, () => Promise<Command[]>>;

const textOf = (value: unknown) => [...flatten(value).values()].flat().join('\n');

async function excused(commands: Promise<Command[]>, excuse: string | undefined): Promise<Command[]> {
  return (await commands).map((command) => ({ ...command, excuse: excuse ?? command.excuse }));
}

async function inTurn(steps: readonly Promise<Command[]>[]): Promise<Command[]> {
  return (await Promise.all(steps)).flat();
}

function packageScripts(data: unknown): Scripts {
  const scripts = entriesOf(at(data, 'scripts'));
  const withHooks = (name: string) =>
    [`pre${name}`, name, `post${name}`].map((each) => commandsOf(textOf(at(data, 'scripts', each))));
  return new Map(scripts.map(([name]) => [name, () => inTurn(withHooks(name))]));
}

function polarisChecks(data: unknown): Scripts {
  const checks = entriesOf(at(data, 'qa', 'checks'));
  return new Map(checks.map(([name, check]) => [name, () => commandsOf(textOf(isRecord(check) ? check.run : check))]));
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
  return new Map([['script', () => commandsOf(textOf(text))]]);
}

function makeTargets(data: unknown): Scripts {
  const source = textOf(data).replace(/\\\n\s*/g, ' ');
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
    const steps = () =>
      [
        ...needs
          .replace(/#.*/, '')
          .split(/\s+/)
          .filter(Boolean)
          .map((need) => `make ${need}`),
        inline,
        ...body.split('\n'),
      ].map((line) => {
        if (/^(if|endif)/.test(line)) condition = line.startsWith('if') ? 'it may not be reached' : undefined;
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

/** The steps of a GitHub workflow or a GitLab pipeline, as one script. */
function pipelineSteps(data: unknown): Scripts {
  const triggers = at(data, 'on');
  const events = isRecord(triggers) ? Object.keys(triggers).join() : textOf(triggers);
  const isManual = triggers !== undefined && !/push|pull_request|merge_group|workflow_call/.test(events);
  const excuseOf = (owner: unknown) => {
    if (at(owner, 'continue-on-error') === true || at(owner, 'allow_failure') === true) return DROPPED;
    const isOff =
      /(?<![=!]= ?)\bfalse\b|^[^|]*event_name == '(schedule|workflow_dispatch)'[^|]*$|^(manual|never|0)$/.test(
        textOf([at(owner, 'if'), at(owner, 'when')]),
      );
    return isManual || isOff ? 'it no longer runs on each change' : undefined;
  };
  const stepsOf = (job: unknown) => {
    const steps = at(job, 'steps');
    return (Array.isArray(steps) ? steps : [job]).map(async (step: unknown) => {
      const variables = [data, job, step].flatMap((owner) => entriesOf(at(owner, 'env') ?? at(owner, 'variables')));
      const script = textOf(at(step, 'run') ?? at(step, 'script')).replace(/\$\{\{.*?\}\}/g, '$CI_VALUE');
      const commands = await excused(commandsOf(script, true), excuseOf(job) ?? excuseOf(step));
      return [...variables.map(([name, value]) => ({ words: [`${name}=${textOf(value)}`] })), ...commands];
    });
  };
  const jobs = entriesOf(at(data, 'jobs') ?? data).filter(([name]) => !name.startsWith('.'));
  return new Map([['pipeline', () => inTurn(jobs.flatMap(([, job]) => stepsOf(job)))]]);
}

export const SCRIPT_READERS = { packageScripts, polarisChecks, toxCommands, shellScript, makeTargets, pipelineSteps };
