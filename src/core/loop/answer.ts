/** What the loop reads in a worker's answer. */
export interface WorkerAnswer {
  /** It closes with the completion promise, and means it. */
  promised: boolean;
  notes: string[];
  subject: string | undefined;
  noChange: string | undefined;
}

const LABELLED = /^[\s*_`-]{0,8}(NOTE|COMMIT|NO_CHANGE)[*_]{0,2}:[*_]{0,2}\s*(\S.*)$/;
const TAIL_LENGTH = 4000;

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
  const tag = `<promise>${promise}</promise>`;
  const labelled = (label: string) =>
    lines.flatMap((line) => {
      const [, found, value = ''] = LABELLED.exec(line) ?? [];
      return found === label ? [value.replace(tag, '').trim()] : [];
    });
  const prose = lines.filter((line) => !LABELLED.test(line) || line.includes(tag)).join('\n');
  return {
    promised: closesWithPromise(prose.trimEnd().slice(-TAIL_LENGTH), tag),
    notes: labelled('NOTE'),
    subject: labelled('COMMIT').at(-1),
    noChange: labelled('NO_CHANGE').at(-1),
  };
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
