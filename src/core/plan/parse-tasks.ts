import { BULLET, HASHES, type Line, proseOf, type Warn } from './lines.ts';
import { boxIn, hasBox, type Item, isAllowance, isCheck, parseTask } from './parse-task.ts';
import type { Phase } from './plan.ts';

/** As in "T001 Add the model", "🔧 Task #2a: Routes" and "TASK-003". One that is ticked or struck out is no work. */
const TASK_NUMBER = /^[^\p{L}\d~✓✔✅]{0,8}(?:T-?|Task[\s#_-]{0,3})\d+[a-z]?(?![\p{L}\d])/iu;

/** A line such as `**Files:**`, whose list says something about the work and is not the work. */
const LIST_TITLE =
  /^(?:#+\s+)?[*_]{0,2}(?:files?(?: to \w+)?|notes?|context|references?|constraints?|rules|options|dependencies|acceptance criteria)[*_]{0,2}:?[*_]{0,2}$/i;

export const isBullet = (line: Line) => !line.quoted && BULLET.test(line.text) && !/^([-*]\s*){3,}$/.test(line.text);
const levelOf = (line: Line) => (line.quoted ? 0 : (HASHES.exec(line.text)?.[0].trim().length ?? 0));
/** A line that Polaris reads belongs to the task above it, however it is indented. */
const isDirective = (line: Line) => isCheck(line) || (!line.quoted && isAllowance(line.text));

export function isTaskHeading(line: Line): boolean {
  const text = line.text.replace(HASHES, '');
  // One that is indented is a detail of the item above it.
  return levelOf(line) > 0 && line.indent < 2 && (boxIn(text) !== undefined || TASK_NUMBER.test(text));
}

/** The tasks among a phase's lines, and the prose around them. */
export function readTasks(lines: Line[], phase: string, warn: Warn): Pick<Phase, 'tasks' | 'prose'> {
  const headed = headedItems(lines);
  const details = new Set(headed.flatMap(({ nested }) => nested));
  const rest = lines.filter((line) => !details.has(line));
  const listed = headed.length === 0 || rest.some(hasBox) ? listItems(rest, warn) : [];
  const items = [...listed, ...headed].sort((a, b) => a.head.number - b.head.number);
  const sections = sectionsOf(lines, items);
  const [intro, ...others] = sections;

  const proseAbove = new Map(others.flatMap(({ prose, heads }) => heads.map((head) => [head, proseOf(prose)])));
  const seen = new Map<string, number>();
  const tasks = items.map((item, index) => {
    const task = parseTask(item, warn);
    const nth = (seen.get(task.text) ?? 0) + 1;
    seen.set(task.text, nth);
    const prose = proseAbove.get(item.head) ?? '';
    return { key: `${phase}/${nth}/${task.text}`, id: `${phase}-${index + 1}`, phase, prose, ...task };
  });
  const shared = sections.filter((section) => section === intro || section.heads.length === 0);
  return { tasks, prose: proseOf(shared.flatMap(({ prose }) => prose)) };
}

/** The items with a box or, if no item has one, every item. */
function listItems(lines: Line[], warn: Warn): Item[] {
  const isBoxed = lines.some(hasBox);
  const items: Item[] = [];
  let open: Item | undefined;
  let isAside = false;
  for (const line of lines) {
    if (open && (!line.text || line.indent >= open.head.indent + 2 || isDirective(line))) open.nested.push(line);
    else if (isBoxed ? hasBox(line) : isBullet(line) && !isDirective(line) && !isAside)
      items.push((open = { head: line, nested: [] }));
    else {
      if (open && isBullet(line)) warn(line, 'this item has no [ ], so it is not a task');
      if (isBoxed && !line.quoted && /^[*_]{2}/.test(line.text) && TASK_NUMBER.test(line.text))
        warn(line, 'this is no heading, so each box under it is a task; begin its line with ###');
      if (isCheck(line)) warn(line, 'this check is under no task, so it is not run');
      else if (isDirective(line)) warn(line, 'this allowance is under no task, so it allows nothing');
      open = undefined;
      // The list under such a title ends at the first blank line after an item, or at the next prose.
      const endsList = line.text ? !isBullet(line) && line.indent < 2 : endsItem(lines, line);
      isAside = LIST_TITLE.test(line.text) || (isAside && !endsList);
    }
  }
  return items;
}

function endsItem(lines: Line[], blank: Line): boolean {
  const before = lines[blank.number - (lines[0]?.number ?? 0) - 1];
  return before !== undefined && isBullet(before);
}

/** Each task's heading, with all that is below it. The boxes there are its steps. */
function headedItems(lines: Line[]): Item[] {
  const items: Item[] = [];
  let open: Item | undefined;
  for (const line of lines) {
    if (open && levelOf(line) > 0 && levelOf(line) <= levelOf(open.head)) open = undefined;
    if (open) open.nested.push(line);
    else if (isTaskHeading(line)) items.push((open = { head: line, nested: [] }));
  }
  return items;
}

interface Section {
  prose: Line[];
  /** The first line of each of its tasks. */
  heads: Line[];
}

/** What comes before the first heading inside the phase, and then what is under each. */
function sectionsOf(lines: Line[], items: Item[]): Section[] {
  const heads = new Set(items.map(({ head }) => head));
  const details = new Set(items.flatMap(({ nested }) => nested));
  let section: Section = { prose: [], heads: [] };
  const sections = [section];
  for (const line of lines.filter((each) => !details.has(each))) {
    if (heads.has(line)) section.heads.push(line);
    else if (levelOf(line) > 0) sections.push((section = { prose: [line], heads: [] }));
    else section.prose.push(line);
  }
  return sections;
}
