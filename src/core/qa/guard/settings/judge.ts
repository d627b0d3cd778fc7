import { basename, dirname, extname, join } from 'node:path';
import { PROJECT_CONFIG } from '../../../config/locations.ts';
import { oneLine } from '../../../text/printable.ts';
import type { Finding } from '../../finding.ts';
import type { Change, ChangedFile } from '../change.ts';
import { lineAt } from '../languages/parse.ts';
import { finding, type GuardRule } from '../rules.ts';
import { type GateFile, gateFileOf } from './files.ts';
import { at, FORMATS, flatten } from './formats.ts';
import { loosenedKeys } from './keys.ts';
import { type Resolver, type Run, runsOf, shortfall } from './runs.ts';
import { SCRIPT_READERS, type Scripts } from './scripts.ts';
import { roleOfName } from './tools.ts';

type Side = 'before' | 'after';
/** `near` is text by which its line is found. */
type Remark = readonly [rule: GuardRule, near: string, message: string];

/** Says how a change loosens the scripts and settings that decide what is checked. */
export async function judgeSettings(change: Change): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const file of change.files.map((each) => withShadowed(each, change))) {
    const { path, before = '', after = before } = file;
    const alias = configAlias(path, change);
    const kind = gateFileOf(alias, before);
    if (!kind || (file.after === undefined && isRetired(path, kind, change))) continue;
    for (const [rule, near, message] of await judgeFile({ ...file, path: alias }, kind, change)) {
      const text = after.includes(near) ? after : before;
      findings.push(finding(rule, { path, line: lineAt(text, text.indexOf(near)) }, message));
    }
  }
  return findings;
}

/** make reads only the first of its files that it finds. */
function withShadowed(file: ChangedFile, { read }: Change): ChangedFile {
  const isShadow = file.before === undefined && /(^|\/)(GNU)?makefile$/.test(file.path);
  return isShadow ? { ...file, before: read(join(dirname(file.path), 'Makefile')) } : file;
}

/** The usual name of a file that a script gives to a runner as its config; else its own. */
function configAlias(path: string, { files }: Change): string {
  const runs = (text = '') => text.split(/\b(?:vitest|jest|pytest) /).length;
  const uses = files
    .filter((file) => gateFileOf(file.path) && runs(file.after) <= runs(file.before))
    .flatMap(({ after = '' }) => [
      ...after.matchAll(/\b(vitest|jest|pytest)\b.* (?:-c|--config)[= ](?:\.\/)?([\w./-]+)/g),
    ]);
  const runner = uses.find(([, , given]) => given === path)?.[1];
  if (!runner || gateFileOf(path)) return path;
  return runner === 'pytest' ? `pytest${extname(path)}` : `${runner}.config${extname(path)}`;
}

/** A deleted script fails whatever still calls it, and a deleted folder takes its settings with it. */
function isRetired(path: string, kind: GateFile, { pathsAfter }: Change): boolean {
  const folder = dirname(path);
  if (kind.scripts === 'shellScript') return true;
  return !folder.startsWith('.') && !pathsAfter.some((each) => each.startsWith(`${folder}/`));
}

async function dataOf(
  path: string,
  text: string | undefined,
  { format }: GateFile,
): Promise<{ data?: unknown; error?: string }> {
  try {
    return text === undefined ? {} : { data: await FORMATS[format](text, path) };
  } catch (error) {
    return { error: oneLine(error instanceof Error ? error.message : String(error), 100) };
  }
}

async function judgeFile(file: ChangedFile, kind: GateFile, change: Change): Promise<Remark[]> {
  const { path } = file;
  const [before, after] = [await dataOf(path, file.before, kind), await dataOf(path, file.after, kind)];
  if (before.error) return [];
  if (after.error) return [['file-unreadable', '', `It can't be read: ${after.error}`]];

  const isNewProject =
    file.before === undefined &&
    dirname(path) !== '.' &&
    !change.pathsBefore.some((each) => each.startsWith(`${dirname(path)}/`)) &&
    !/^\.|\.properties$/.test(path);
  const keys = isNewProject ? [] : loosenedKeys(basename(path), flatten(before.data), flatten(after.data));
  const remarks = keys.map(({ key, how, isMinor }): Remark => {
    const name = key.split('.').at(-1) ?? key;
    return [isMinor ? 'suppression-added' : 'gate-loosened', name, `${name} ${oneLine(how, 100)}.`];
  });
  if (path === PROJECT_CONFIG) remarks.push(...(await judgeOwnConfig(before.data, after.data, change)));
  if (!kind.scripts) return remarks;

  const readScripts = SCRIPT_READERS[kind.scripts];
  const [olds, news] = [readScripts(before.data), readScripts(after.data)];
  for (const [name, read] of olds) {
    if (!kind.isAllChecks && (!roleOfName(name) || /watch|fix|debug|update|^(pre|post)/.test(name))) continue;
    const old = await runsOf(await read(), resolverFor(path, 'before', change));
    // A check may move to another script or workflow, unless it is one that the gate finds by its name.
    const isFixed = /^(test|lint|typecheck|check)$/.test(name) && !kind.isAllChecks;
    const homes = news.has(name) && path !== PROJECT_CONFIG ? [name] : isFixed ? [] : [...news.keys()];
    const current = name === 'pipeline' ? await pipelineRuns(change) : await runsIn(news, homes, path, change);
    const isStrict =
      path === PROJECT_CONFIG ||
      isFixed ||
      (kind.scripts === 'shellScript' && roleOfName(basename(path)) !== undefined);
    remarks.push(...judgeRuns(old, current, isStrict, path === PROJECT_CONFIG));
  }
  return remarks;
}

async function runsIn(scripts: Scripts, names: readonly string[], path: string, change: Change): Promise<Run[]> {
  const runs = names.map(async (name) =>
    runsOf((await scripts.get(name)?.()) ?? [], resolverFor(path, 'after', change)),
  );
  return (await Promise.all(runs)).flat();
}

async function scriptsOf(path: string, side: Side, change: Change): Promise<Scripts> {
  const changed = change.files.find((file) => file.path === path);
  const text = changed ? changed[side] : change.read(path);
  const kind = gateFileOf(path, text ?? '');
  if (text === undefined || !kind?.scripts) return new Map();
  return SCRIPT_READERS[kind.scripts]((await dataOf(path, text, kind)).data);
}

async function pipelineRuns(change: Change): Promise<Run[]> {
  const paths = change.pathsAfter.filter((path) => /^\.(github|gitlab)/.test(path) && gateFileOf(path));
  const runs = paths.map(async (path) => runsIn(await scriptsOf(path, 'after', change), ['pipeline'], path, change));
  return (await Promise.all(runs)).flat();
}

function resolverFor(path: string, side: Side, change: Change): Resolver {
  const folder = /(package\.json|akefile)$/.test(path) ? dirname(path) : '.';
  return async (runner, name) => {
    const [file, script] = runner === 'sh' ? [name, 'script'] : [runner === 'make' ? 'Makefile' : 'package.json', name];
    return (await scriptsOf(join(folder, file), side, change)).get(script)?.();
  };
}

/** `isStrict` is for a script that is surely a check, in which even a program that the guard doesn't know counts. */
function judgeRuns(olds: readonly Run[], news: readonly Run[], isStrict: boolean, mustKeep: boolean): Remark[] {
  const hasKnown = olds.some(({ role }) => role);
  return olds.flatMap((old): Remark[] => {
    if (!old.role && (!isStrict || (hasKnown && !mustKeep))) return [];
    const quoted = `\`${oneLine(old.line, 70)}\``;
    const same = news.filter(({ program }) => program === old.program);
    const heirs =
      same.length > 0
        ? same
        : news.filter(
            ({ role, isKnown, program }) =>
              isKnown && (role === old.role || !old.isKnown) && !olds.some((each) => each.program === program),
          );
    const shortfalls = heirs.map((heir) => shortfall(old, heir));
    if (shortfalls.includes(undefined)) return [];
    const index = Math.max(
      0,
      heirs.findIndex(({ line }) => !olds.some((each) => each.line === line)),
    );
    if (heirs[index]) return [['gate-loosened', heirs[index].line, `${quoted} checks less: ${shortfalls[index]}.`]];

    const stranger = news.find(
      ({ program, excuse, isKnown }) => !excuse && !isKnown && !olds.some((each) => each.program === program),
    );
    if (!stranger || mustKeep || (isStrict && old.isKnown && !stranger.role))
      return [['gate-loosened', old.line, `${quoted} no longer runs.`]];
    return [['gate-changed', stranger.line, `${quoted} gave way to \`${oneLine(stranger.line, 70)}\`.`]];
  });
}

async function judgeOwnConfig(before: unknown, after: unknown, change: Change): Promise<Remark[]> {
  const allowed = (data: unknown) => [at(data, 'qa', 'allow') ?? []].flat().map((entry) => JSON.stringify(entry));
  const remarks: Remark[] = allowed(after).some((entry) => !allowed(before).includes(entry))
    ? [['gate-loosened', 'allow', 'qa.allow has a new entry, which counts only once it is in the base.']]
    : [];
  const checks = SCRIPT_READERS.polarisChecks(after);
  if (at(before, 'qa', 'checks') !== undefined || checks.size === 0) return remarks;

  // The first checks in the config replace those that were found.
  const runs = await runsIn(checks, [...checks.keys()], PROJECT_CONFIG, change);
  const isWhole = ({ role, excuse, loosening, targets }: Run) =>
    role === 'test' && !excuse && loosening.length === 0 && !targets.some((target) => /^[^*]*\w\.\w+/.test(target));
  if (runs.some(isWhole)) return remarks;
  const isUnknown = runs.some(({ role, excuse }) => !role && !excuse) && !runs.some(({ role }) => role === 'test');
  return [
    ...remarks,
    [
      isUnknown ? 'gate-changed' : 'gate-loosened',
      'checks',
      'These checks replace those that were found, and none is known to run all the tests.',
    ],
  ];
}
