import { basename, dirname, join, relative } from 'node:path';
import { foldersAround, isWithin } from '../../text/paths.ts';
import type { CheckRole, Convention, Ecosystem } from './ecosystem.ts';
import { ECOSYSTEMS } from './ecosystems.ts';
import { isForeign } from './foreign.ts';
import { node } from './node.ts';
import type { Project } from './project.ts';
import { isPythonTest, python } from './python.ts';
import { RECIPE_FILE, recipeChecks } from './recipes.ts';

/** A folder with a manifest, and the checks that are its own to run. */
export interface Surveyed {
  project: Project;
  ecosystems: Ecosystem[];
  checks: (Convention & { ecosystem?: Ecosystem })[];
}

/** Every project in a checkout, the outer ones first. Nothing is run. */
export function surveyProjects(checkout: Project): Surveyed[] {
  const homes = new Map(ECOSYSTEMS.map((ecosystem) => [ecosystem, homesOf(checkout, ecosystem)]));
  const withRecipes = checkout.files.filter((path) => RECIPE_FILE.test(basename(path))).map(dirname);
  const folders = new Set(['.', ...[...homes.values()].flat(), ...withRecipes.filter((path) => !isForeign(path))]);
  const surveyed: Surveyed[] = [];
  for (const path of [...folders].sort((a, b) => depthOf(a) - depthOf(b) || a.localeCompare(b))) {
    const project = checkout.within(path);
    const outer = surveyed.filter((each) => isWithin(each.project.path, path));
    const ecosystems = ECOSYSTEMS.filter((ecosystem) => homes.get(ecosystem)?.includes(path));
    // A makefile inside a project is one of its parts.
    if (ecosystems.length === 0 && outer.some(({ checks }) => checks.length > 0)) continue;
    const conventional = ecosystems.flatMap((ecosystem) => {
      const inner = (homes.get(ecosystem) ?? []).flatMap((home) =>
        home !== path && isWithin(path, home) ? relative(path, home) : [],
      );
      return ecosystem
        .checks(project, inner)
        .filter(({ role }) => !outer.some((each) => isIncluded(each, project, ecosystem, role)))
        .map((check) => ({ ...check, ecosystem }));
    });
    // A makefile's target is the project's own word on how its tools are to be run. So is a script in package.json.
    const recipes = recipeChecks(project, conventional);
    const scripts = conventional.filter(({ ecosystem }) => ecosystem === node);
    const rest = conventional.filter(
      (check) => !scripts.includes(check) && !recipes.some(({ role }) => role === check.role),
    );
    surveyed.push({ project, ecosystems, checks: [...scripts, ...recipes, ...rest] });
  }
  return surveyed;
}

function isIncluded(outer: Surveyed, inner: Project, ecosystem: Ecosystem, role: CheckRole): boolean {
  const hasRole = outer.checks.some((check) => check.role === role && (check.ecosystem ?? ecosystem) === ecosystem);
  return hasRole && outer.ecosystems.includes(ecosystem) && Boolean(ecosystem.includes?.(outer.project, inner, role));
}

function homesOf(checkout: Project, ecosystem: Ecosystem): string[] {
  const manifests = checkout.files.filter((path) => ecosystem.manifest.test(path.slice(path.lastIndexOf('/') + 1)));
  const homes = new Set(manifests.filter((path) => checkout.has(path)).map(dirname));
  // .NET keeps its tests in a project of their own.
  const isOwn = (home: string) => !isForeign(ecosystem.name === '.NET' ? home.replace(/\btests?\b/gi, 'x') : home);
  const own = [...homes].filter(isOwn);
  const isDisowned = (home: string) =>
    own.some(
      (outer) =>
        outer !== home && isWithin(outer, home) && ecosystem.disowns?.(checkout.within(outer), checkout.within(home)),
    );
  const found = own.filter((home) => !isDisowned(home));
  return ecosystem === python ? [...new Set([...found, ...homelessPython(checkout, found)])] : found;
}

/** Python needs no manifest. Its code is at the top, unless all of it lies in one folder that is no package. */
function homelessPython(checkout: Project, homes: readonly string[]): string[] {
  const files = checkout.files.filter((path) => path.endsWith('.py') && !homes.some((home) => isWithin(home, path)));
  if (!files.some(isPythonTest))
    return checkout.has('mypy.ini', '.mypy.ini', 'ruff.toml', '.ruff.toml', 'conftest.py') ? ['.'] : [];
  const [top = '', other] = new Set(files.map((path) => path.split('/')[0]));
  const isApart = !other && !/^(?:src|tests?)$|\.py$/.test(top) && !checkout.has(join(top, '__init__.py'));
  return [isApart ? top : '.'];
}

function depthOf(path: string): number {
  return foldersAround(path).length;
}
