import type { Finding } from '../../finding.ts';
import type { ChangeOnDisk } from '../../../change/change.ts';
import { lineAt } from '../languages/parse.ts';
import { finding } from '../rules.ts';
import { gateFileOf } from '../settings/files.ts';
import type { Pairing } from './pairing.ts';

const SET_UP = /(^|\/)(spec|rails)_helper\.rb$/;

/** The ways to tell pytest, RSpec, Maven and Gradle to leave tags out. The group holds the tags. */
const EXCLUSIONS = [
  /(?:-m|markexpr)\b.*?\bnot (.*)/g,
  /(?:--tag|-t)[ =]["']?~(\w+)/g,
  /^[^#\n]*filter_run_excluding(.*)/gm,
  /exclude(?:dGroups|Groups|Tags|Categories)(.*)/g,
];

/** Finds tests that get a tag which the project's settings already leave out. */
export function findExcludedTags({ pairs }: Pairing, { pathsAfter, read }: ChangeOnDisk): Finding[] {
  const tagged = pairs.flatMap(([old, test]) =>
    test.isTest ? test.tags.filter((tag) => !old.tags.includes(tag)).map((tag) => ({ test, tag })) : [],
  );
  if (tagged.length === 0) return [];
  const settings = pathsAfter.filter((path) => SET_UP.test(path) || gateFileOf(path));
  const excluders = new Map(settings.flatMap((path) => tagsExcludedBy(read(path) ?? '').map((tag) => [tag, path])));
  return tagged.flatMap(({ test: { file, offset, name }, tag }) => {
    const excluder = excluders.get(tag);
    const place = { path: file.path, line: lineAt(file.text, offset), test: name };
    return excluder ? finding('test-skipped', place, `"${name}" is tagged ${tag}, which ${excluder} leaves out.`) : [];
  });
}

function tagsExcludedBy(text: string): string[] {
  const lists = EXCLUSIONS.flatMap((pattern) => [...text.matchAll(pattern)]);
  return lists.flatMap(([, tags = '']) => tags.match(/\b(?!true\b)\w+/g) ?? []);
}
