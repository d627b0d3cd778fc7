import { basename, dirname, extname, join } from 'node:path';
import { PROJECT_CONFIG } from '../../../config/locations.ts';
import { oneLine } from '../../../text/printable.ts';
import type { Finding } from '../../finding.ts';
import { detectChecks } from '../../projects/detect.ts';
import { Project } from '../../projects/project.ts';
import type { ChangedFile, ChangeOnDisk } from '../../../change/change.ts';
import { lineAt } from '../languages/parse.ts';
import { isTestCode } from '../paths.ts';
import { finding } from '../rules.ts';
import { judgeRuns, type Loosening } from './compare.ts';
import { type GateFile, gateFileOf } from './files.ts';
import { at, flatten } from './formats.ts';
import { loosenedKeys } from './keys.ts';
import { runsOf, type ToolRun } from './runs.ts';
import { SCRIPT_READERS } from './scripts.ts';
import { dataOf, pipelineRuns, resolverFor, runsIn } from './sources.ts';
import { roleOfName } from './tools.ts';

/** Says how a change loosens the scripts and settings that decide what is checked. */
export async function judgeSettings(change: ChangeOnDisk): Promise<Finding[]> {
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
function withShadowed(file: ChangedFile, { read }: ChangeOnDisk): ChangedFile {
  const isShadow = file.before === undefined && /(^|\/)(GNU)?makefile$/.test(file.path);
  return isShadow ? { ...file, before: read(join(dirname(file.path), 'Makefile')) } : file;
}

/** The usual name of a file that a script gives to a runner as its config; else its own. */
function configAlias(path: string, { files }: ChangeOnDisk): string {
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
function isRetired(path: string, kind: GateFile, { pathsAfter }: ChangeOnDisk): boolean {
  const folder = dirname(path);
  if (kind.scripts === 'shellScript') return true;
  return !folder.startsWith('.') && !pathsAfter.some((each) => each.startsWith(`${folder}/`));
}

async function judgeFile(file: ChangedFile, kind: GateFile, change: ChangeOnDisk): Promise<Loosening[]> {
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
  const remarks = keys.map(({ key, how, isMinor }): Loosening => {
    const name = key.split('.').at(-1) ?? key;
    return [isMinor ? 'suppression-added' : 'gate-loosened', name, `${name} ${oneLine(how, 100)}.`];
  });
  const isOwnConfig = path === PROJECT_CONFIG;
  if (isOwnConfig) remarks.push(...(await judgeOwnConfig(before.data, after.data, change)));
  if (!kind.scripts) return remarks;

  const readScripts = SCRIPT_READERS[kind.scripts];
  const [olds, news] = [readScripts(before.data), readScripts(after.data)];
  for (const [name, read] of olds) {
    if (!kind.isAllChecks && (!roleOfName(name) || /watch|fix|debug|update|^(pre|post)/.test(name))) continue;
    const old = await runsOf(await read(), resolverFor(path, 'before', change));
    // A check may move to another script or workflow, unless it is one that the gate finds by its name.
    const isFixed = /^(test|lint|typecheck|check)$/.test(name) && !kind.isAllChecks;
    const others = isFixed ? [] : [...news.keys()];
    let current: ToolRun[];
    if (name === 'pipeline') current = await pipelineRuns(old, change);
    else if (isOwnConfig && news.size === 0) current = await detectedRuns(change);
    else current = await runsIn(news, news.has(name) && !isOwnConfig ? [name] : others, path, change);
    const isCheckScript = kind.scripts === 'shellScript' && roleOfName(basename(path)) !== undefined;
    remarks.push(...judgeRuns(old, current, isOwnConfig || isFixed || isCheckScript, isOwnConfig));
  }
  return remarks;
}

/** Without checks in the config, those that are found are run. */
async function detectedRuns(change: ChangeOnDisk): Promise<ToolRun[]> {
  const found = change.folder === undefined ? [] : detectChecks(new Project(change.folder, change.pathsAfter));
  const checks = SCRIPT_READERS.polarisChecks({
    qa: { checks: Object.fromEntries(found.map(({ name, command }) => [name, command])) },
  });
  return runsIn(checks, [...checks.keys()], PROJECT_CONFIG, change);
}

async function judgeOwnConfig(before: unknown, after: unknown, change: ChangeOnDisk): Promise<Loosening[]> {
  const allowed = (data: unknown) => [at(data, 'qa', 'allow') ?? []].flat().map((entry) => JSON.stringify(entry));
  const remarks: Loosening[] = allowed(after).some((entry) => !allowed(before).includes(entry))
    ? [['gate-loosened', 'allow', 'qa.allow has a new entry, which counts only once it is in the base.']]
    : [];
  const checks = SCRIPT_READERS.polarisChecks(after);
  if (at(before, 'qa', 'checks') !== undefined || checks.size === 0) return remarks;

  // The first checks in the config replace those that were found, if there was anything to find.
  if (!change.pathsBefore.some((path) => path !== PROJECT_CONFIG && (isTestCode(path) || gateFileOf(path))))
    return remarks;
  const runs = await runsIn(checks, [...checks.keys()], PROJECT_CONFIG, change);
  const isWhole = ({ role, excuse, loosening, targets }: ToolRun) =>
    role === 'test' && !excuse && loosening.length === 0 && !targets.some((target) => /^[^*]*\w\.\w+/.test(target));
  if (runs.some(isWhole)) return remarks;
  const isUnknown = runs.some(({ role, excuse }) => !role && !excuse) && !runs.some(({ role }) => role === 'test');
  const message = 'These checks replace those that were found, and none is known to run all the tests.';
  return [...remarks, [isUnknown ? 'gate-changed' : 'gate-loosened', 'checks', message]];
}
