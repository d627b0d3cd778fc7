import { normalize } from 'node:path';
import type { Project } from './project.ts';
import type { Failure } from './result.ts';

/** Runners name files from a package's folder, or by a bare name. Reports need them from the top of the project. */
export function locateFailures(failures: readonly Failure[], project: Project): Failure[] {
  const paths = new Map(
    [...new Set(failures.map(({ path }) => path))].map((path) => [path, path && findFile(path, project)]),
  );
  return failures.map(({ text, path: given, line }) => {
    const path = paths.get(given);
    return path ? { text, path, line: line ?? lineOfTest(text, path, project) } : { text };
  });
}

function findFile(given: string, { files }: Project): string | undefined {
  const path = normalize(given);
  if (files.includes(path)) return path;
  const candidates = files.filter((file) => file.endsWith(`/${path}`));
  return candidates.length === 1 ? candidates[0] : undefined;
}

/** pytest's summary gives `path::Class::test[case]`, and no line. */
function lineOfTest(text: string, path: string, project: Project): number | undefined {
  const name = /::(\w+)(?:\[.*)?$/.exec(text)?.[1];
  const lines = name ? project.read(path).split('\n') : [];
  return lines.findIndex((line) => line.includes(`def ${name}(`)) + 1 || undefined;
}
