import { normalize } from 'node:path';
import { oneLine } from '../../text/printable.ts';
import type { TestId } from '../ledger/ledger.ts';
import { readVerdict } from '../review/answer.ts';
import type { Round } from './exam.ts';

const MAX_REQUIREMENTS = 40;
const MAX_TEXT = 300;

const LABEL = /^[\s>#*_`+•-]*(?:\d+[.)] +)?[*_`]*([a-z]+)(?: #?\d+)?(?: \(.*?\))?[*_`]*:(?:[*_]+(?=\s))?\s*(.*)/i;
const BLOCK = /^ {0,3}(`{3,}|~{3,})[^`\n]*\n([^]*?)\n {0,3}\1[ \t]*$/gm;
const NOTHING = /^[^\p{L}\p{N}]*(?:none|n\/a)?[^\p{L}\p{N}]*$/iu;
const FILE_AND_NAME = /^(.*?)(?:(?: > | › |::)(.*))?$/;

interface Entry {
  /** In upper case. */
  label: string;
  text: string;
  /** The code block that follows it directly. */
  block?: string;
}

/** The lines in the form `LABEL: text`. A code block is read only if it begins with a requirement, and so is no code. */
function entriesOf(answer: string): Entry[] {
  const pieces = answer
    .replace(/\r\n?/g, '\n')
    .replace(BLOCK, (block, _, inside: string) => (/^\s*REQUIREMENT:/.test(inside) ? inside : block))
    .split(BLOCK);
  return pieces.flatMap((prose, index) => {
    const lines = index % 3 === 0 ? prose.split('\n').filter((line) => line.trim()) : [];
    return lines.flatMap((line, row) => {
      const [, label, text = ''] = LABEL.exec(line.slice(0, 2000)) ?? [];
      const block = row === lines.length - 1 ? pieces[index + 2] : undefined;
      return label && !NOTHING.test(text) ? { label: label.toUpperCase(), text: text.trim(), block } : [];
    });
  });
}

/** An examiner's answer. `files` are those that it gave in code blocks. */
export function readRound(answer: string): Pick<Round, 'files' | 'requirements' | 'beyond'> {
  const files = new Map<string, string>();
  const [requirements, beyond]: [Round['requirements'], string[]] = [[], []];
  for (const { label, text, block } of entriesOf(answer)) {
    if (label === 'REQUIREMENT') requirements.push({ text: oneLine(text, MAX_TEXT), tests: [] });
    if (label === 'BEYOND') beyond.push(oneLine(text, MAX_TEXT));
    if (label !== 'TEST' && label !== 'FILE') continue;
    const test = testIn(text);
    const tests = requirements.at(-1)?.tests;
    // Under a test's name, a block may be only a quotation from its file.
    if (block !== undefined && !(test.name && files.has(test.file))) files.set(test.file, `${block}\n`);
    // The files may follow the last requirement, and are then no part of it.
    if (label === 'TEST' && (test.name || block === undefined || tests?.length === 0)) tests?.push(test);
  }
  return {
    files: Object.fromEntries(files),
    requirements: requirements.slice(0, MAX_REQUIREMENTS),
    beyond: beyond.slice(0, MAX_REQUIREMENTS),
  };
}

function testIn(text: string): TestId {
  const whole = /^`([^`]+(?: > | › |::)[^`]+)`(?: \(.*\))?$/.exec(text)?.[1] ?? text;
  const [, place = '', name = ''] = FILE_AND_NAME.exec(whole) ?? [];
  const [file = ''] = pathsIn(place);
  return { file, name: name.trim().replace(/^(`|\*\*|")((?:(?!\1).)+)\1(?: \(.*\))?$/, '$2') };
}

/** Every word that could be the path of a file. */
export function pathsIn(text: string): string[] {
  return [...new Set(text.match(/[\w@+./-]+\.\w+/g)?.map((path) => normalize(path)))];
}

export interface Hearing {
  verdict: NonNullable<ReturnType<typeof readVerdict>>;
  /** The numbers of the tests that ask too much, although others are upheld. */
  dismissed: number[];
  question: string | undefined;
}

/** A reviewer's answer on the `tests` that failed, unless it leaves in doubt which it upholds. It was shown `material`. */
export function readHearing(answer: string, material: string, tests: readonly TestId[]): Hearing | undefined {
  const verdict = readVerdict(answer, material);
  const lines = [
    ...answer.matchAll(/^[\s>#*_`+•-]*(?:DISMISS(?:ED)?\b|Dismiss(?:ed)?(?=[*_`]*:))[*_`:\s]*?(?<=[:\s])(.*)/gm),
  ];
  const dismissals = lines.map(([, text = '']) => dismissedIn(text.replace(/[*`]/g, '').trim(), tests));
  if (!verdict || (verdict === 'FAIL' && dismissals.includes(undefined))) return undefined;
  const question = entriesOf(answer).findLast(({ label }) => label === 'QUESTION')?.text;
  return { verdict, dismissed: dismissals.flatMap((numbers) => numbers ?? []), question };
}

/** A list of numbers, ranges or names, which a reason may follow. */
function dismissedIn(line: string, tests: readonly TestId[]): number[] | undefined {
  const [list = ''] = line
    .replace(/ \([^()]*\)/g, '')
    .split(/(?<!:):(?!:)|[;—]|\.(?:\s|$)| [–-] |,? (?:since|because|as|which)\b/);
  if (NOTHING.test(list)) return [];
  const items = list.split(/,|\band\b/).filter((item) => item.trim());
  const numbers = items.map((item) => {
    const [, first, last = first] = /^\s*(?:tests? )?#?(\d+)(?:[-–](\d+))?\s*$/i.exec(item) ?? [];
    const isMeant = ({ name }: TestId, number: number) =>
      first ? Number(first) <= number && number <= Number(last) : ` ${item.trim()}`.endsWith(` ${name}`);
    return tests.flatMap((test, index) => (isMeant(test, index + 1) ? index + 1 : []));
  });
  return numbers.some((each) => each.length === 0) ? undefined : numbers.flat();
}
