/** What the loop reads in a worker's answer. */
export interface WorkerAnswer {
  /** It closes with the completion promise, and means it. */
  promised: boolean;
  notes: string[];
  subject: string | undefined;
  /** Why the change is as it is. */
  why: string | undefined;
  noChange: string | undefined;
  failingFirst: string | undefined;
  /** What it needs the user to answer. */
  question: string | undefined;
  /** All else that it says. */
  prose: string;
}

const LABELLED = /^[\s*_`#-]{0,8}(NOTE|COMMIT|WHY|NO_CHANGE|FAILING_FIRST|BLOCKED)[*_]{0,2}:[*_]{0,2}\s*(.*)$/;

/** Agents fill in a form that they were only offered. */
const NOTHING = /^\W*(?:no|none|nothing|n\/a|not blocked|not applicable)?\W*$/i;
const TAIL_LENGTH = 4000;
const MAX_VALUE_LINES = 40;

/** Words that lead into the promise as something to be said, or not said, at another time. */
const MENTION =
  /\b(?:will|would|shall|when|once|if|until|unless|before|not|never|cannot|print|output|say|emit|reply|respond|end with|instruct\w*|told|asked)\b|n['’]t\b|['’]ll\b|["“'‘]$/i;

const DENIAL = [
  /\b(?:task|work|it|this|that|i)(?: is| am|['’][sm])? ?(?:still )?(?:not|isn['’]t)(?: yet| fully| quite)? (?:done|complete|finished)\b/i,
  /(?:^|[.!:] |\n)not (?:yet )?(?:done|complete|finished)\b/i,
  /\b(?:could ?n['’o]t|can ?n?['’o]t|unable to|did ?n['’o]t|have ?n['’o]t|failed to) (?:fully )?(?:complete|finish)/i,
  /\b(?:task|work) (?:is|remains) (?:still )?(?:incomplete|unfinished)\b/i,
];

/** Anything in the words after a promise that may take it back. In doubt the agent is asked again, which is cheap. */
const SECOND_THOUGHT =
  /\b(?:not|cannot|but|however|actually|wait|except|still|yet|until|once|when|will|later|todo|broken|unfinished|incomplete|fail\w*|remain\w*)\b|n['’]t\b|['’]ll\b/i;

export function readAnswer(text: string, promise: string): WorkerAnswer {
  const lines = text.split(/\r?\n/);
  const isQuoted = fencedLines(lines);
  const labelOf = (index: number) => (isQuoted[index] ? null : LABELLED.exec(lines[index] ?? ''));
  const tag = `<promise>${promise}</promise>`;
  const labelled = (label: string, isOver = (_line: string) => true) =>
    lines.flatMap((_line, index) => {
      const [, found, first = ''] = labelOf(index) ?? [];
      if (found !== label) return [];
      const rest = NOTHING.test(first) && first.trim() ? [] : lines.slice(index + 1, index + MAX_VALUE_LINES);
      const end = rest.findIndex(
        (later, offset) => isOver(later) || labelOf(index + 1 + offset) || later.includes(tag),
      );
      const value = [first, ...rest.slice(0, end < 0 ? undefined : end)].join('\n').replace(tag, '').trim();
      return NOTHING.test(value) ? [] : [value];
    });
  const prose = lines.filter((line, index) => !labelOf(index) || line.includes(tag)).join('\n');
  return {
    promised: closesWithPromise(prose.trimEnd().slice(-TAIL_LENGTH), tag),
    notes: labelled('NOTE'),
    subject: labelled('COMMIT').at(-1),
    why: labelled('WHY', (line) => !line.trim()).at(-1),
    noChange: labelled('NO_CHANGE').at(-1),
    failingFirst: labelled('FAILING_FIRST').at(-1),
    // A question is often followed by its options.
    question: labelled('BLOCKED', () => false).at(-1),
    prose: lines
      .filter((_line, index) => !labelOf(index))
      .join('\n')
      .replaceAll(tag, '')
      .trim(),
  };
}

/** Whether each line is in a code block. A block that has nothing but the form's own lines is the form, as some agents set it. */
function fencedLines(lines: readonly string[]): boolean[] {
  const isQuoted = lines.map(() => false);
  let opening: { at: number; fence: string; hasLanguage: boolean } | undefined;
  for (const [index, line] of lines.entries()) {
    const [, fence, info = ''] = /^\s*(`{3,}|~{3,})([^`]*)$/.exec(line) ?? [];
    if (!fence) continue;
    if (!opening) opening = { at: index, fence, hasLanguage: !/^(?:|text|txt|plain)$/.test(info.trim()) };
    else if (fence.startsWith(opening.fence) && !info.trim()) {
      const inside = lines.slice(opening.at + 1, index).filter((each) => each.trim());
      const isForm =
        !opening.hasLanguage &&
        inside.every((each) => (/^[A-Z_]+: [^=]*$/.test(each) && LABELLED.test(each)) || each.includes('<promise>'));
      if (!isForm) isQuoted.fill(true, opening.at, index);
      opening = undefined;
    }
  }
  return opening ? isQuoted.fill(opening.hasLanguage, opening.at) : isQuoted;
}

function closesWithPromise(prose: string, tag: string): boolean {
  const at = prose.lastIndexOf(tag);
  if (at < 0) return false;
  const before = prose.slice(0, at).replace(/[*_`]{1,3}$/, '');
  const after = prose.slice(at + tag.length).replace(/^[*_`.!]{1,4}/, '');
  if (/(?:^|\n)\s?>[^\n]*$/.test(before) || (after && !isSignOff(after))) return false;

  const lastParagraph =
    before
      .trimEnd()
      .split(/\n\s*\n/)
      .at(-1) ?? '';
  if (DENIAL.some((denial) => denial.test(lastParagraph))) return false;
  const runsOn = after !== '' || !/\n[ \t]*$/.test(before) || lastParagraph.endsWith(':');
  const leadIn = lastParagraph.split(/[.!?](?:\s+|$)|\n/).at(-1) ?? '';
  return !(runsOn && MENTION.test(leadIn));
}

/** A new sentence on a later line, such as "Let me know if you need more." */
function isSignOff(after: string): boolean {
  return /^[ \t]*\n[\s#*_-]*\p{Lu}/u.test(after) && !SECOND_THOUGHT.test(after);
}
