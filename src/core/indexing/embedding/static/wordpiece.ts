// The tokenizer of uncased BERT. It asks for tokens one at a time, so it needs no vocabulary in memory.
// The library needs all of it first, which would nearly double a search's time.

const MAX_WORD = 100;
const MAX_REMEMBERED = 100_000;
const UNKNOWN = '[UNK]';

const PUNCTUATION = '!-/:-@\\[-`{-~';
const IDEOGRAPHS =
  '\\u3400-\\u4dbf\\u4e00-\\u9fff\\uf900-\\ufaff\\u{20000}-\\u{2a6df}\\u{2a700}-\\u{2b81f}\\u{2b920}-\\u{2ceaf}\\u{2f800}-\\u{2fa1f}';
const ALONE = `${PUNCTUATION}\\p{P}${IDEOGRAPHS}`;

const NOT_PLAIN_ASCII = /[^\t\n\r -~]/;
const ASCII_WORDS = /[a-z\d]+|\S/g;

/** Returns a function that gives a text's tokens. `literals` are tokens wherever they stand, as `[PAD]` is. */
export function wordPiece(isToken: (text: string) => boolean, literals: readonly string[]): (text: string) => string[] {
  const remembered = new Map<string, readonly string[]>();
  const piecesOf = (word: string) => {
    let pieces = remembered.get(word);
    if (!pieces) {
      if (remembered.size >= MAX_REMEMBERED) remembered.clear();
      pieces = splitWord(word, isToken);
      remembered.set(word, pieces);
    }
    return pieces;
  };
  const escaped = literals.toSorted((a, b) => b.length - a.length).map((each) => each.replace(/\W/g, '\\$&'));
  const literal = new RegExp(`(${escaped.join('|') || '(?!)'})`);

  return (text) => {
    const tokens: string[] = [];
    for (const [index, part] of text.split(literal).entries()) {
      if (index % 2 === 1) tokens.push(part);
      else for (const word of wordsOf(part)) for (const piece of piecesOf(word)) tokens.push(piece);
    }
    return tokens;
  };
}

let unicodeWords: RegExp | undefined;

function wordsOf(text: string): string[] {
  // Patterns with Unicode properties take milliseconds to compile, and most texts need none.
  if (!NOT_PLAIN_ASCII.test(text)) return text.toLowerCase().match(ASCII_WORDS) ?? [];
  unicodeWords ??= new RegExp(`[${ALONE}]|[^\\s${ALONE}]+`, 'gu');
  const plain = text
    .replace(/(?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\ufffd]/gu, '')
    .normalize('NFD')
    .replace(/\p{Mn}/gu, '')
    // BERT lowers one letter at a time, so a word's last sigma gets no special form.
    .replaceAll('Σ', 'σ')
    .toLowerCase();
  return plain.match(unicodeWords) ?? [];
}

/** Takes the longest known piece again and again. A word that can't be finished so is unknown as a whole. */
function splitWord(word: string, isToken: (text: string) => boolean): string[] {
  if (Array.from(word).length > MAX_WORD) return [UNKNOWN];
  const pieces: string[] = [];
  for (let start = 0; start < word.length; ) {
    const prefix = start === 0 ? '' : '##';
    let end = word.length;
    while (end > start && !isToken(prefix + word.slice(start, end))) end--;
    if (end === start) return [UNKNOWN];
    pieces.push(prefix + word.slice(start, end));
    start = end;
  }
  return pieces;
}
