import { oneLine } from '../../../text/printable.ts';
import type { GuardRule } from '../rules.ts';
import type { ToolRun } from './runs.ts';

/** `near` is text by which its line is found. */
export type Loosening = readonly [rule: GuardRule, near: string, message: string];

/** `isStrict` is for a script that is surely a check, in which even a program that the guard doesn't know counts. */
export function judgeRuns(
  olds: readonly ToolRun[],
  news: readonly ToolRun[],
  isStrict: boolean,
  mustKeep: boolean,
): Loosening[] {
  const hasKnown = olds.some(({ role }) => role);
  return olds.flatMap((old): Loosening[] => {
    if (!old.role && (!isStrict || (hasKnown && !mustKeep))) return [];
    const quoted = `\`${oneLine(old.line, 70)}\``;
    const same = news.filter(({ program }) => program === old.program);
    const mayReplace = ({ role, isKnown, program }: ToolRun) =>
      isKnown && (role === old.role || !old.isKnown) && !olds.some((each) => each.isKnown && each.program === program);
    const heirs = same.length > 0 ? same : news.filter(mayReplace);
    if (heirs.some((heir) => shortfall(old, heir) === undefined)) return [];
    const heir = heirs.find(({ line }) => !olds.some((each) => each.line === line)) ?? heirs[0];
    if (heir) return [['gate-loosened', heir.line, `${quoted} checks less: ${shortfall(old, heir)}.`]];

    const stranger = news.find(
      ({ program, excuse, isKnown }) => !excuse && !isKnown && !olds.some((each) => each.program === program),
    );
    if (!stranger || mustKeep || (isStrict && old.isKnown && !stranger.role))
      return [['gate-loosened', old.line, `${quoted} no longer runs.`]];
    return [['gate-changed', stranger.line, `${quoted} gave way to \`${oneLine(stranger.line, 70)}\`.`]];
  });
}

/** How a run checks less than an older one did, if it does. */
function shortfall(old: ToolRun, current: ToolRun): string | undefined {
  if (current.excuse && !old.excuse) return current.excuse;
  const flag = current.loosening.find((each) => !old.loosening.includes(each));
  if (flag) return `it now has ${flag}`;
  if (old.program.split(' ')[0] !== current.program.split(' ')[0])
    return current.targets.some(isOneFile) && !old.targets.some(isOneFile) ? 'it runs single files' : undefined;
  const dropped = old.tightening.find((each) => !current.tightening.includes(each));
  if (dropped) return `it no longer has ${dropped}`;
  const eased = [...old.limits].find(([name, limit]) => (current.limits.get(name) ?? -Infinity) < limit);
  if (eased) return `it is no longer held to ${eased[0]} ${Math.abs(eased[1])}`;
  const isGo = current.program.startsWith('go ');
  const targets = current.targets.length > 0 ? current.targets : [isGo ? 'this package' : '.'];
  const before = old.targets.length > 0 ? old.targets : [isGo ? 'this package' : '.'];
  const isKept = (target: string) =>
    targets.some((each) => (isGo && each === '.' ? target === '.' : covers(each, target)));
  return before.every(isKept) ? undefined : `it is limited to ${targets.join(' ')}`;
}

const isOneFile = (target: string) => /^[^*]*\.\w+(::.*)?$/.test(target);

/** Whether a path or pattern takes in all that another does. The usual folder of tests counts as everything. */
export function covers(wide: string, narrow: string): boolean {
  const folder = wide.replace(/(^|\/)(\.\.\.|\*\*(\/\*[^/]*)?)$/, '') || '.';
  if (wide === narrow || folder === '.' || (narrow === '.' && /^(tests?|spec|src)$/.test(folder))) return true;
  const pattern = wide
    .replace(/[.+?^$()|[\]\\]/g, '\\$&')
    .replace(/\{(.*?)\}/g, (_, list: string) => `(${list.replaceAll(',', '|')})`)
    .replace(/\*+\/?/g, '.*');
  const isSimple = wide.length < 200 && wide.split('*').length < 8 && !/[{}]/.test(pattern);
  return narrow.startsWith(`${folder}/`) || (isSimple && new RegExp(`^${pattern}$`).test(narrow));
}
