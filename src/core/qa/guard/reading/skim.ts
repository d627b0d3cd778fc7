/** Neighbouring tests that a change has not touched. The first stays in the text, and stands for the others. */
export interface Stretch {
  /** Where the first is in the skimmed text. */
  readonly start: number;
  readonly end: number;
  /** The text of the others. */
  cut: string;
}

export interface Skimmed {
  readonly text: string;
  readonly stretches: readonly Stretch[];
}

interface Passage {
  readonly text: string;
  readonly start: number;
  /** The test straight before it, if nothing stands between them. */
  readonly previous?: string;
}

/** Cuts most untouched tests out of two versions of a file, keeping every other line where it is. */
export function skim(before: string, after: string, opening: RegExp): [Skimmed, Skimmed] {
  const [olds, news] = [passagesIn(before, opening), passagesIn(after, opening)];
  const [oldCounts, newCounts] = [tally(olds, before), tally(news, after)];
  const previousOf = new Map(olds.map(({ text, previous }) => [text, previous]));

  // A test that has gained or lost a twin, or whose name is used elsewhere, may matter to another.
  const isUntouched = (text: string) =>
    previousOf.has(text) &&
    oldCounts.get(text) === 1 &&
    keysOf(text).every((key) => oldCounts.get(key) === newCounts.get(key));
  const untouched = new Set(news.map(({ text }) => text).filter(isUntouched));
  const follows = ({ text, previous }: Passage) =>
    untouched.has(text) && untouched.has(previous ?? '') && previousOf.get(text) === previous;
  const cuttable = new Set(news.filter(follows).map(({ text }) => text));
  return [without(cuttable, olds, before), without(cuttable, news, after)];
}

/** Tests as their layout shows them: an opening line, lines that are indented further, and perhaps a closing one. */
function passagesIn(source: string, opening: RegExp): Passage[] {
  const pattern = new RegExp(
    String.raw`^([ \t]*)(?:${opening.source})\n(?:\1[ \t].*\n|[ \t]*\n)*(?:\1(?:\}\)?;?|end)\n)?`,
    'gm',
  );
  const passages: Passage[] = [];
  for (const { 0: match, index: start } of source.matchAll(pattern)) {
    const text = match.trimEnd();
    const last = passages.at(-1);
    const isNext = last && source.slice(last.start + last.text.length, start).trim() === '';
    if (isWhole(text)) passages.push({ text, start, previous: isNext ? last.text : undefined });
  }
  return passages;
}

/** Layout misleads where a string or bracket is left open. */
function isWhole(text: string): boolean {
  const count = (sign: string) => text.split(sign).length - 1;
  const areClosed = count('(') === count(')') && count('{') === count('}') && count('[') === count(']');
  return areClosed && ['`', '"', "'''"].every((quote) => count(quote) % 2 === 0) && !/<<[~-]|\/\*|\\$/.test(text);
}

const TEST_NAME = /\btest\w+/g;

function keysOf(text: string): string[] {
  const bodyStart = text.indexOf('\n', text.search(/[({]|$/m));
  return [text, text.slice(bodyStart).replace(/\s+/g, ''), ...(text.slice(0, bodyStart).match(TEST_NAME) ?? [])];
}

function tally(passages: readonly Passage[], source: string): Map<string, number> {
  const counts = new Map<string, number>();
  const keys = [...passages.flatMap(({ text }) => keysOf(text).slice(0, 2)), ...(source.match(TEST_NAME) ?? [])];
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

function without(cuttable: ReadonlySet<string>, passages: readonly Passage[], source: string): Skimmed {
  const stretches: Stretch[] = [];
  let [text, position] = ['', 0];
  let current: Stretch | undefined;
  for (const passage of passages) {
    text += source.slice(position, passage.start);
    position = passage.start + passage.text.length;
    if (current && cuttable.has(passage.text)) {
      current.cut += `${passage.text}\n`;
      text += passage.text.replace(/[^\n]+/g, '');
    } else {
      current = { start: text.length, end: text.length + passage.text.length, cut: '' };
      stretches.push(current);
      text += passage.text;
    }
  }
  return { text: text + source.slice(position), stretches: stretches.filter(({ cut }) => cut) };
}
