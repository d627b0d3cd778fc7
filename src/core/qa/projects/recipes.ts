import which from 'which';
import { type Convention, SCRIPT_NAMES } from './ecosystem.ts';
import type { Project } from './project.ts';
import { locate } from './python.ts';

export const RECIPE_FILE = /^(?:(?:GNUm|[mM])akefile|\.?[jJ]ustfile)$/;

/** Programs that only wrap a language's own runner, and that a contributor can do without. */
const WRAPPER = /^(?:tox|nox|hatch|pdm|poetry|pipenv|uv|gotestsum|richgo)$/;

/** The checks that a makefile offers or, where it has none for a role, a justfile. `usual` is what they would replace. */
export function recipeChecks(project: Project, usual: readonly Convention[]): Convention[] {
  const first = (...names: string[]) => project.read(names.find((name) => project.has(name)) ?? '');
  const makefile = first('GNUmakefile', 'makefile', 'Makefile');
  const justfile = first('justfile', 'Justfile', '.justfile');
  const targets = [...makefile.matchAll(/^([\w-][\w .-]*)::?(?![:=])/gm)].flatMap(([, names = '']) => names.split(' '));
  // A recipe whose parameter has no default can't be run by its name alone.
  const recipes = [...justfile.matchAll(/^@?([\w-]+)(?: +(?:\*\$?\w+|[+$]*\w+=\S+))* *:(?!=)/gm)].map(
    ([, name]) => name,
  );

  return SCRIPT_NAMES.flatMap(([role, names]) => {
    const target = [...names, ...(role === 'test' ? ['tests', 'check'] : [])].find((each) => targets.includes(each));
    if (target && usual.some((each) => each.role === role) && lacksWrapper(project, makefile, target)) return [];
    // Without --always-make, a folder named like the target would make it up to date, and nothing would run.
    const force = target && project.has(target) && !isPhony(makefile, target) ? '--always-make ' : '';
    if (target) return { name: `make-${target}`, role, command: `make ${force}${target}` };
    const recipe = names.find((each) => recipes.includes(each));
    return recipe && which.sync('just', { nothrow: true })
      ? { name: `just-${recipe}`, role, command: `just ${recipe}` }
      : [];
  });
}

function lacksWrapper(project: Project, makefile: string, target: string): boolean {
  const body = new RegExp(String.raw`^${target} *:.*((?:\r?\n(?:[\t#].*)?)*)`, 'm').exec(makefile)?.[1] ?? '';
  const programs = body.match(/(?<=^\t@?)[\w-]+/gm) ?? [];
  return programs.some((program) => WRAPPER.test(program) && !locate(project, program));
}

function isPhony(makefile: string, target: string): boolean {
  return [...makefile.matchAll(/^\.PHONY *:(.*)/gm)].some(([, names = '']) => names.split(/\s/).includes(target));
}
