import { basename } from 'node:path';
import { isWithin } from '../../text/paths.ts';
import type { Check } from '../checks/check.ts';
import { node } from './node.ts';
import type { Project } from './project.ts';
import { type Surveyed, surveyProjects } from './survey.ts';

/** The checks that a checkout's files imply, each in its project's folder. Nothing is run. */
export function detectChecks(checkout: Project): Check[] {
  const surveyed = surveyProjects(checkout);
  const checked = surveyed.filter(({ checks }) => checks.length > 0);
  return checked.flatMap((each) => {
    const { path } = each.project;
    const isInner = path !== '.' && checked.length > 1;
    return each.checks.map(({ name, command, role, ecosystem }): Check => {
      const found = { role, isGuess: ecosystem !== undefined && ecosystem !== node };
      if (!isInner) return { name, command, found, ...(path !== '.' && { cwd: path }) };
      return { name: `${path}:${name}`, command, found, cwd: path, apartFrom: unrelatedTo(each, checked, surveyed) };
    });
  });
}

/** The folders of the projects that one neither holds, lies in, nor depends on at any remove. */
function unrelatedTo(own: Surveyed, checked: readonly Surveyed[], all: readonly Surveyed[]): string[] {
  const related = new Set([own]);
  for (const each of related) for (const other of all) if (mentions(each, other)) related.add(other);
  const touches = (a: string, b: string) => isWithin(a, b) || isWithin(b, a);
  return checked
    .map(({ project }) => project.path)
    .filter((path) => ![...related].some(({ project }) => project.path !== '.' && touches(project.path, path)));
}

/** Any mention counts, since a check that is left out wrongly costs more than one that is run. */
function mentions({ project }: Surveyed, other: Surveyed): boolean {
  if (project.path === '.' || other.project.path === '.') return false;
  const settings = project.files.filter((path) => !path.includes('/') && !/lock|\.sum$|\.md$/.test(path));
  const names = other.ecosystems.flatMap((ecosystem) => ecosystem.packageName?.(other.project) ?? []);
  const signs = [...names, `/${basename(other.project.path)}`];
  return settings.some((path) => signs.some((sign) => project.read(path).includes(sign)));
}
