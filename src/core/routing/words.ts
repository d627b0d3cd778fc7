import { distance } from 'fastest-levenshtein';

/** Words that say nothing about a task. Without them, "can you write me a test" starts with "write test". */
const FILLERS = new Set(
  'a an the some my our your me us please pls kindly just quick quickly also really very couple little simple proper'.split(
    ' ',
  ),
);

const CONTRACTIONS: [written: RegExp, meant: string][] = [
  [/\b(can't|cant|cannot)\b/g, 'can not'],
  [/\b(won't|wont)\b/g, 'will not'],
  [/\b(do|does|did|is|are|was|were|has|have|should|would|could)n'?t\b/g, '$1 not'],
  [/\b(what|where|how|why|who|it|there|here|that|something)'s\b|\b(what|there|here|something)s\b/g, '$1$2 is'],
  [/'(s|d|m|re|ve|ll)\b/g, ''],
];

/** Words that often decide a type alone, and that no other word is one slip away from. */
const OFTEN_MISTYPED =
  'algorithm architecture boilerplate component coverage deadlock exception explain refactor research scaffold screenshot simplify wireframe'.split(
    ' ',
  );

/** The words of a clause in lower case, without fillers. */
export function wordsOf(clause: string): string[] {
  const plain = CONTRACTIONS.reduce(
    (text, [written, meant]) => text.replace(written, meant),
    clause.toLowerCase().replaceAll('’', "'"),
  );
  return (plain.match(/[a-z\d]+[*+#]*/g) ?? []).filter((word) => !FILLERS.has(word)).map(corrected);
}

function corrected(word: string): string {
  if (word.length < 6) return word;
  const letters = (text: string) => text.split('').sort().join('');
  const isSlip = (meant: string) =>
    meant[0] === word[0] &&
    Math.abs(meant.length - word.length) <= 1 &&
    (distance(word, meant) === 1 || letters(word) === letters(meant));
  return OFTEN_MISTYPED.find(isSlip) ?? word;
}

/** Takes off inflections only. A full stemmer would confuse "generate" with "general", and "testable" with "test". */
export function stem(word: string): string {
  if (word.length < 4 || word === 'theme') return word;
  return word
    .replace(/(?<=...)is(?=e|ing|ation)/, 'iz')
    .replace(/(?<=..)ie[sd]$/, 'y')
    .replace(/(?<=..[^s])s$/, '')
    .replace(/(?<=...)(ing|ed|e)$/, '')
    .replace(/(?<=..[a-z])(?<=([a-z]))\1$/, '');
}
