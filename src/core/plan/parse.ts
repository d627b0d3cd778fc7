import { PLAN_FILE } from '../config/locations.ts';
import { parseJson } from '../text/json.ts';
import { BULLET, type Line, normalLabel, planError, proseOf, readLines, STATUS, type Warn } from './lines.ts';
import { hasBox } from './parse-task.ts';
import { isBullet, isTaskHeading, readTasks } from './parse-tasks.ts';
import { CONVERT_ADVICE, type Phase, phaseNumber, type PhaseStatus, type Plan } from './plan.ts';

interface Heading {
  line: number;
  level: number;
  text: string;
  isTask: boolean;
}

const NUMBERED_PHASE =
  /^[^\p{L}\d]{0,8}phase\s*(\d{1,6}(?:\.\d{1,3}){0,2}[a-z]?)(?![\p{L}\d])[*_\s]*[:.)–—-]*[*_]*\s*/iu;
const OTHER_STATUS = /\[(done|completed?|finished|todo|wip|blocked|skipped|failed|approve|aproved)\]$/i;

/** An open box after something that is no bullet, such as `>`, `a.` or a table's bar. */
const STRAY_BOX = /^(?:[^\p{L}\d#[`]|[a-z\d]{1,4}[.)]){1,12}\[ ?\]\s+\S/iu;

/** A line that is only bold, or plain, ranks below every real heading. */
const PLAIN_LEVEL = 7;

export function parsePlan(source: string): Plan {
  if (/^\s*[{[]/.test(source) && parseJson(source.trim()) !== undefined)
    throw planError(1, 'this is JSON, and a plan is Markdown', CONVERT_ADVICE);
  const warnings: string[] = [];
  const warn: Warn = (line, problem) => warnings.push(`${PLAN_FILE}:${line.number}: ${problem}`);
  const lines = readLines(source, warn);
  const headings = lines.flatMap((line, index) => headingOf(line, lines[index + 1]) ?? []);
  const candidates = phaseHeadings(lines, headings);
  const starts = withoutNotes(candidates, lines, headings, warn);

  const phases = new Map<string, Phase>();
  const read = new Set<Line>();
  let previous = 0;
  for (const [index, heading] of headings.entries()) {
    if (!starts.has(heading)) continue;
    const body = between(lines, heading, sectionEnd(headings, index, candidates));
    const phase = phaseOf(heading, Math.floor(previous) + 1);
    if (phases.has(phase.label)) {
      throw planError(heading.line, `there is already a phase ${phase.label}`, 'Give each phase its own number.');
    }
    phases.set(phase.label, { ...phase, ...readTasks(body, phase.label, warn) });
    for (const line of body) read.add(line);
    previous = phaseNumber(phase);
  }
  const titles = new Set([...starts].map(({ line }) => line));
  for (const line of lines) {
    if (!titles.has(line.number) && !read.has(line) && (hasBox(line) || isTaskHeading(line)))
      warn(line, 'this is in no phase, so it is not a task');
    if (titles.has(line.number) && isTaskHeading(line))
      warn(line, `this is read as a phase, and each box under it as a task. ${CONVERT_ADVICE}`);
  }
  const tasks = [...phases.values()].flatMap((phase) => phase.tasks);
  const ofTasks = new Set(tasks.flatMap(({ line, lastLine }) => lines.slice(line - 1, lastLine)));
  for (const line of lines)
    if (!line.quoted && !ofTasks.has(line) && !hasBox(line) && STRAY_BOX.test(line.text))
      warn(line, 'this box is not a task; begin its line with - [ ]');
  for (const { line, level } of headings) if (level === 1) titles.add(line);
  const prose = proseOf(lines.filter((line) => !read.has(line) && !titles.has(line.number)));
  return { source, prose, phases: [...phases.values()], warnings };
}

function phaseHeadings(lines: Line[], headings: Heading[]): Set<Heading> {
  // In round brackets, what ends a task's heading is its mark.
  const hasStatus = ({ text, isTask }: Heading) => STATUS.exec(text)?.[0].startsWith(isTask ? '[' : '') ?? false;
  const isDeclared = ({ text }: Heading) => NUMBERED_PHASE.test(text);
  if (headings.some(isDeclared)) return new Set(headings.filter((each) => isDeclared(each) || hasStatus(each)));

  // A checklist that never says "Phase" has one for each heading with tasks under it, as boxes or as headings.
  const starts = new Set(headings.filter(hasStatus));
  const tasksArePhases = [...starts].some(({ isTask }) => isTask);
  let above: Heading[] = [];
  let task: Heading | undefined;
  for (const [index, heading] of headings.entries()) {
    if (task && heading.level > task.level) continue;
    above = above.filter(({ level }) => level < heading.level);
    const parent = above.at(-1);
    task = parent && heading.isTask && !tasksArePhases ? heading : undefined;
    if (task && parent) starts.add(parent);
    else if (between(lines, heading, headings[index + 1]).some(hasBox)) starts.add(heading);
    above.push(heading);
  }
  return starts;
}

/** Of several headings with one phase's number, the one with the tasks is the phase. The others are notes on it. */
function withoutNotes(starts: Set<Heading>, lines: Line[], headings: Heading[], warn: Warn): Set<Heading> {
  const namesakes = new Map<string, { heading: Heading; tasks: Line[]; items: Line[] }[]>();
  for (const [index, heading] of headings.entries()) {
    const number = NUMBERED_PHASE.exec(heading.text)?.[1];
    if (number === undefined) continue;
    const body = between(lines, heading, sectionEnd(headings, index, starts));
    const tasks = body.filter((line) => hasBox(line) || isTaskHeading(line));
    const label = normalLabel(number);
    namesakes.set(label, [...(namesakes.get(label) ?? []), { heading, tasks, items: body.filter(isBullet) }]);
  }
  const phases = new Set(starts);
  for (const [label, sections] of namesakes) {
    const boxed = sections.filter(({ tasks }) => tasks.length > 0);
    const listed = sections.filter(({ items }) => items.length > 0);
    const kept = [boxed, listed].find(({ length }) => length > 0) ?? sections.slice(0, 1);
    for (const { heading, items } of sections.filter((section) => !kept.includes(section))) {
      phases.delete(heading);
      if (items[0]) warn(items[0], `this list is read as a note on phase ${label}, which has its tasks elsewhere`);
    }
  }
  return phases;
}

function headingOf(source: Line, next: Line | undefined): Heading | undefined {
  const { number: line, text, indent, quoted } = source;
  const isTask = isTaskHeading(source);
  if (quoted || !text || BULLET.test(text)) return undefined;
  const hashes = /^#{1,6}(?=\s|phase)/i.exec(text)?.[0];
  if (hashes)
    return { line, level: hashes.length, text: text.slice(hashes.length).replace(/\s#+$/, '').trim(), isTask };
  if (next && /^(?:={3,}|-{3,})$/.test(next.text) && NUMBERED_PHASE.test(text)) return { line, level: 2, text, isTask };
  // "Phase 2: Auth" is a heading, but "Phase 2 needs a key." and "Phase 2: see below." are prose.
  const standsAlone =
    indent < 2 && /^[*_]{0,2}phase\s*[\d.]+[a-z]?[*_]{0,2}(?:\s?[:–—-]|\s[[(]|$)/i.test(text) && !text.endsWith('.');
  return standsAlone ? { line, level: PLAIN_LEVEL, text, isTask } : undefined;
}

/** A phase runs to the next phase, or to the next heading that is not below it. */
function sectionEnd(headings: Heading[], index: number, starts: Set<Heading>): Heading | undefined {
  const level = headings[index]?.level ?? 0;
  for (let next = index + 1; ; next++) {
    const heading = headings[next];
    if (!heading || starts.has(heading) || heading.level <= level) return heading;
  }
}

function between(lines: Line[], from: Heading, to: Heading | undefined): Line[] {
  return lines.slice(from.line, to && to.line - 1);
}

function phaseOf({ line, text }: Heading, position: number): Omit<Phase, 'tasks' | 'prose'> {
  const other = OTHER_STATUS.exec(text)?.[0];
  if (other) throw planError(line, `${other} is not a status`, 'Use [PENDING], [IN_PROGRESS] or [APPROVED].');
  const label = NUMBERED_PHASE.exec(text)?.[1];
  const title = text
    .slice(0, STATUS.exec(text)?.index)
    .replace(NUMBERED_PHASE, '')
    .replace(/(?:\s|\*\*|``){1,9}$/, '');
  return { label: label ? normalLabel(label) : String(position), title, status: statusOf(text), line };
}

function statusOf(heading: string): PhaseStatus {
  const word = STATUS.exec(heading)?.[1]?.toUpperCase() ?? 'PENDING';
  return word === 'PENDING' || word === 'APPROVED' ? word : 'IN_PROGRESS';
}
