import { scriptsBehind } from '../projects/node.ts';
import type { Project } from '../projects/project.ts';
import { RECIPE_FILE } from '../projects/recipes.ts';
import type { Check } from './check.ts';

/** A check's command, and the text that it leads to: scripts of package.json, a makefile, shell scripts. */
export function textBehind({ command, cwd = '.' }: Check, checkout: Project): string {
  const project = checkout.within(cwd);
  const scripts = scriptsBehind(project, command).join('\n');
  const recipes = /\b(?:g?make|just)\b/.test(scripts) ? project.files.filter((path) => RECIPE_FILE.test(path)) : [];
  const texts = [scripts, ...recipes.map((path) => project.read(path))];
  const named = new Set(texts.join('\n').match(/[\w./-]+/g));
  const shellScripts = project.files
    .filter((path) => (named.has(path) || named.has(`./${path}`)) && /\.sh$|(?:^|\/)[^./]+$/.test(path))
    .map((path) => project.read(path));
  return [...texts, ...shellScripts].join('\n');
}
