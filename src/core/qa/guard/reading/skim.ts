/** Neighbouring tests that a change has not touched. The first stays in the text, with a token body, and stands for them all. */
export interface Stretch {
  /** Where the first is in the skimmed text. */
  readonly start: number;
  readonly end: number;
  cut: string;
}

export interface Skimmed {
  readonly text: string;
  readonly stretches: readonly Stretch[];
}

interface Passage {
  readonly text: string;
  readonly start: number;
  /** The text with a token body, on as many lines. */
  readonly stub: string;
  /** The test straight before it, if nothing stands between them. */
  readonly previous?: string;
}

/** Cuts the untouched tests out of two versions of a file, keeping every other line where it is. */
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
  const followers = new Set(news.filter(follows).map(({ text }) => text));
  return [without(untouched, followers, olds, before), without(untouched, followers, news, after)];
}

/** Tests as their layout shows them: an opening line, lines that are indented further, and perhaps a closing one. */
function passagesIn(source: string, opening: RegExp): Passage[] {
  const pattern = new RegExp(
    String.raw`^([ \t]*)(?:${opening.source})\n((?:\1[ \t].*\n|[ \t]*\n)*)(?:\1(?:\}\)?;?|end)\n)?`,
    'gm',
  );
  const passages: Passage[] = [];
  for (const { 0: match, 2: body = '', index: start } of source.matchAll(pattern)) {
    const text = match.trimEnd();
    const last = passages.at(-1);
    const isNext = last && source.slice(last.start + last.text.length, start).trim() === '';
    const at = text.lastIndexOf(body.trim());
    const stub = `${text.slice(0, at)}x();${blank(body.trim())}${text.slice(at + body.trim().length)}`;
    if (body.trim() && isWhole(text) && isWhole(stub))
      passages.push({ text, start, stub, previous: isNext ? last.text : undefined });
  }
  return passages;
}

const blank = (text: string) => text.replace(/[^\n]+/g, '');

/** Layout misleads where a string or bracket is left open. */
function isWhole(text: string): boolean {
  const count = (sign: string) => text.split(sign).length - 1;
  const areClosed = count('(') === count(')') && count('{') === count('}') && count('[') === count(']');
  return areClosed && ['`', '"', "'''"].every((quote) => count(quote) % 2 === 0) && !/<<[~-]|(^|\s)\/\*|\\$/.test(text);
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

function without(
  untouched: ReadonlySet<string>,
  followers: ReadonlySet<string>,
  passages: readonly Passage[],
  source: string,
): Skimmed {
  const stretches: Stretch[] = [];
  let [skimmed, position] = ['', 0];
  for (const { text, start, stub } of passages.filter((each) => untouched.has(each.text))) {
    skimmed += source.slice(position, start);
    position = start + text.length;
    const open = followers.has(text) ? stretches.at(-1) : undefined;
    if (open) open.cut += `\n${text}`;
    else stretches.push({ start: skimmed.length, end: skimmed.length + stub.length, cut: text });
    skimmed += open ? blank(text) : stub;
  }
  return { text: skimmed + source.slice(position), stretches };
}
