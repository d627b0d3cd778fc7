/** Words that say nothing about a task. Without them, "can you write me a test" starts with "write test". */
const FILLERS = new Set(
  'a an the some my our your me us please pls kindly just quick quickly also really very few couple little simple proper'.split(
    ' ',
  ),
);

const CONTRACTIONS: [written: RegExp, meant: string][] = [
  [/\b(can't|cant|cannot)\b/g, 'can not'],
  [/\b(won't|wont)\b/g, 'will not'],
  [/\b(do|does|did|is|are|was|were|has|have|should|would|could)n'?t\b/g, '$1 not'],
  [/\b(what|where|how|why|who|it|there|here|that)'s\b|\b(what)s\b/g, '$1$2 is'],
  [/'(s|d|m|re|ve|ll)\b/g, ''],
];

/** The words of a clause in lower case, without fillers. */
export function wordsOf(clause: string): string[] {
  const plain = CONTRACTIONS.reduce(
    (text, [written, meant]) => text.replace(written, meant),
    clause.toLowerCase().replaceAll('’', "'"),
  );
  return (plain.match(/[a-z\d]+[*+#]*/g) ?? []).filter((word) => !FILLERS.has(word));
}

/** Takes off inflections only. A full stemmer would confuse "generate" with "general", and "testable" with "test". */
export function stem(word: string): string {
  return word
    .replace(/(?<=...)is(?=e|ing|ation)/, 'iz')
    .replace(/(?<=..[^s])s$/, '')
    .replace(/(?<=...)(ing|ied|ed|ie|e|y)$/, '')
    .replace(/(?<=..[a-z])(?<=([a-z]))\1$/, '');
}
