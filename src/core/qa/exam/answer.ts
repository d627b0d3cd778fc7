import { normalize } from 'node:path';
import { oneLine } from '../../text/printable.ts';
import type { TestId } from '../ledger/ledger.ts';
import { readVerdict } from '../review/answer.ts';
import type { Round } from './exam.ts';

const MAX_REQUIREMENTS = 40;
const MAX_TEXT = 300;

const LABEL = /^[\s>#*_`+•-]*(?:\d+[.)] +)?[*_`]*([a-z]+)(?: #?\d+)?[*_`]*:(?:[*_]+(?=\s))?\s*(.*)/i;
const BLOCK = /^ {0,3}(`{3,}|~{3,})[^`\n]*\n([^]*?)\n {0,3}\1[ \t]*$/gm;

interface Entry {
  /** In upper case. */
  label: string;
  text: string;
  /** The code block that follows it directly. */
  block?: string;
}

/** The lines in the form `LABEL: text` that are outside code blocks. */
function entriesOf(answer: string): Entry[] {
  const pieces = answer.replace(/\r\n?/g, '\n').split(BLOCK);
  return pieces.flatMap((prose, index) => {
    const lines = index % 3 === 0 ? prose.split('\n').filter((line) => line.trim()) : [];
    return lines.flatMap((line, row) => {
      const [, label, text = ''] = LABEL.exec(line.slice(0, 2000)) ?? [];
      const block = row === lines.length - 1 ? pieces[index + 2] : undefined;
      return label ? { label: label.toUpperCase(), text: text.trim(), block } : [];
    });
  });
}

/** An examiner's answer. `files` are those that it gave in code blocks. */
export function readRound(answer: string): Pick<Round, 'files' | 'requirements' | 'beyond'> {
  const [files, requirements, beyond]: [[string, string][], Round['requirements'], string[]] = [[], [], []];
  for (const { label, text, block } of entriesOf(answer)) {
    if (/^\W*(?:none|n\/a)?\W*$/i.test(text)) continue;
    if (label === 'REQUIREMENT') requirements.push({ text: oneLine(text, MAX_TEXT), tests: [] });
    if (label === 'BEYOND') beyond.push(oneLine(text, MAX_TEXT));
    if (label !== 'TEST' && label !== 'FILE') continue;
    const test = testIn(text);
    const tests = requirements.at(-1)?.tests;
    if (block !== undefined) files.push([test.file, `${block}\n`]);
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
  const [, file = '', name = ''] = /^(.*?)(?:(?: > |::)(.*))?$/.exec(text) ?? [];
  const bare = (part: string) => part.trim().replace(/^(?:`|\*\*)+|(?:`|\*\*)+$/g, '');
  return { file: normalize(bare(file)), name: bare(name) };
}

export interface Hearing {
  verdict: ReturnType<typeof readVerdict>;
  /** The numbers of the tests that ask too much, although others are upheld. */
  dismissed: number[];
  question: string | undefined;
}

/** A reviewer's answer on the tests that failed. `material` is what it was shown. */
export function readHearing(answer: string, material: string): Hearing {
  const said = (wanted: string) => entriesOf(answer).flatMap(({ label, text }) => (label === wanted ? text : []));
  const numbers = (text: string) => /^(?:[\s,#*`]|\d|and\b|tests?\b)*/i.exec(text)?.[0].match(/\d+/g) ?? [];
  return {
    verdict: readVerdict(answer, material),
    dismissed: said('DISMISS').flatMap(numbers).map(Number),
    question: said('QUESTION').at(-1),
  };
}
