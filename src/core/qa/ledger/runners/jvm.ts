import { dirname, join } from 'node:path';
import { isWithin } from '../../../text/paths.ts';
import { readJunit } from '../junit.ts';
import type { TestResult } from '../ledger.ts';
import type { Reading, RunFolder, Runner } from '../runner.ts';

export const maven: Runner = {
  name: 'maven',
  folders: (site) => beside(site, ['pom.xml'], ['target/surefire-reports', 'target/failsafe-reports']),
  read: readClasses,
};

export const gradle: Runner = {
  name: 'gradle',
  folders: (site) => beside(site, ['build.gradle', 'build.gradle.kts'], ['build/test-results']),
  read: readClasses,
};

/** Every version of Maven, and its wrapper, passes these on to Surefire. */
export function mavenSelection(tests: readonly TestResult[]): string {
  const selectors = new Set(tests.flatMap(({ runner, selector }) => (runner === maven.name && selector) || []));
  const lenient = '-Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false';
  return selectors.size > 0 ? `-Dtest=${[...selectors].join(',')} ${lenient}` : '';
}

function beside({ checkout, cwd }: RunFolder, manifests: string[], folders: string[]): string[] {
  const modules = manifests.flatMap((name) => checkout.named(name)).filter((path) => isWithin(cwd, path));
  return modules.flatMap((path) => folders.map((folder) => join(dirname(path), folder)));
}

function readClasses(report: string, { checkout, cwd }: RunFolder): Reading {
  const { tests, flaws } = readJunit(report);
  const placed = tests.map(({ classname, ...test }) => {
    const path = classname.replace(/\$.*/, '').replaceAll('.', '/');
    const file = ['java', 'kt', 'scala', 'groovy']
      .map((ending) => checkout.find(`${path}.${ending}`, cwd))
      .find(Boolean);
    const type = classname.split('.').at(-1) ?? '';
    const method = /^\w+(?=$|[([])/.exec(test.name)?.[0];
    return {
      ...test,
      file: file && join(checkout.folder, file),
      name: `${file ? type : classname} > ${test.name.replace(/\(\)$/, '')}`,
      line: file && method ? checkout.lineOf(file, ` ${method}(`) : undefined,
      selector: /^[\w$]+$/.test(type) ? [type, ...(method ? [`${method}*`] : [])].join('#') : undefined,
    };
  });
  return { tests: placed, flaws };
}
