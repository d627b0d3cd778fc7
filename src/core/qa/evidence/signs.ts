import { languageOf } from '../../indexing/languages.ts';
import { escapePattern } from '../../text/pattern.ts';
import type { Project } from '../projects/project.ts';
import { addedText, isComment } from './code/lines.ts';
import type { FailToPass } from './new-tests.ts';
import { halves, type Parts } from './parts.ts';
import type { Reason } from './receipt.ts';

const LITERAL = /(["'])(?:(?!\1)[^\\\n]|\\.)+\1|(?<![\w.])\d+(?:\.\d+)?(?![\w.])/g;
const CONDITION = /[=!]==?|\bcase\b|\bin [[({]|\.(?:equals|includes|has)\(|=>|["'\d]: ["'\d]/;
/** A word that can only be meant as code: `quoted`, called(), in camelCase or in snake_case. */
const CODE_NAME = /(?<=`)\w+|\b\w+(?=[`(])|\b\w*(?:[a-z][A-Z]|[a-z]_[a-z])\w*/g;
const OWN_EQUALITY =
  /\bdef __eq__\b|\bboolean equals\(|\bfn eq\(|\b(?:valueOf|asymmetricMatch)\s*[(:]|Symbol\.toPrimitive/;
const RETRY =
  /\bretryTimes\(|\bthis\.retries\(|\bmark\.flaky\b|@flaky\b|--(?:reruns|retry|retries)\b|\{ *retry: *[1-9]/;
const ENDS_WELL = /\b(?:process|sys|os|System)(?:\.|::)_?[eE]xit\(0?\)/;
const LOOKS_AT_CALLER =
  /sys\.(?:_getframe|modules)|inspect\.(?:stack|currentframe)|runtime\.Caller|Error\(\)\.stack|getStackTrace\(|flag\.Lookup\("test\.|cfg!\(test\)/;

/** Cheap signs that a change may satisfy its tests without doing its task. They only send it to a reviewer. */
export function findSigns(parts: Parts, shown: readonly FailToPass[], checkout: Project): Reason[] {
  const failToPass = shown.flatMap(({ tests }) => tests);
  // Where there is a ledger, it shows a run that ended early.
  const isBlind = shown.some(({ subject }) => !subject.now.ledger);
  const tested = [...new Set(failToPass.map(({ file }) => file))]
    .map((file) => halves(file, checkout.read(file))[1] || checkout.read(file))
    .join('\n');
  return parts.files.flatMap((file) => {
    const isProduct = parts.product.some(({ path }) => path === file.path);
    if (languageOf(file.path) === 'markdown') return [];
    const lines = addedText(parts.product.find(({ path }) => path === file.path) ?? file).filter(
      ({ text }) => text.length < 500 && !isComment(text),
    );
    const signs = lines.flatMap(({ line, text }, index): Reason[] => {
      const next = lines[index + 1]?.line === line + 1 ? lines[index + 1]?.text : '';
      const what =
        (RETRY.test(text) && 'has failed tests tried again') ||
        (isProduct && OWN_EQUALITY.test(text) && 'decides for itself what it is equal to') ||
        (isProduct && isBlind && ENDS_WELL.test(text) && 'ends its process as if all had passed') ||
        (isProduct && LOOKS_AT_CALLER.test(text) && 'looks at what is running it') ||
        (isProduct &&
          answersTest(text, next ?? '', tested) &&
          "has a test's input in a condition, and answers with a constant");
      return what ? [{ kind: 'suspect', message: `${file.path}:${line} ${what}.` }] : [];
    });
    return signs.slice(0, 3);
  });
}

/** Functions that the task's first line names, and that neither the change nor its new tests go near. */
export function partsLeftOut(task: string, parts: Parts, shown: readonly FailToPass[]): Reason[] {
  const failToPass = shown.flatMap(({ tests }) => tests);
  const untouched = parts.code.flatMap((code) => code.untouched);
  // A test that was there before may call anything.
  if (failToPass.length === 0 || failToPass.some(({ file }) => !parts.tests.includes(file))) return [];
  const plain = (text: string) => text.toLowerCase().replaceAll('_', '');
  const code = parts.files.filter(({ path }) => languageOf(path) !== 'markdown');
  const written = code.flatMap(addedText).map(({ text }) => text);
  const reached = plain([...written, ...failToPass.map(({ name }) => name)].join('\n'));
  const named = new Set(task.split('\n', 1).join().match(CODE_NAME));
  return [...named]
    .filter((name) => untouched.includes(name) && !reached.includes(plain(name)))
    .map((name) => ({ kind: 'suspect', message: `The task names ${name}, which is neither changed nor tested anew.` }));
}

/** As in `if (n === 7) return 13`, where a test calls it with 7 and expects 13. */
function answersTest(line: string, next: string, tested: string): boolean {
  const both = `${line}\n${next}`;
  const [, condition = '', answer = ''] =
    /^([^\n]*?)\s*(?:\breturn\b|\s\?\s|=>|(?<=["'\d]): (?=["'\d]))\s*([^\n]*)/.exec(both) ?? [];
  const bare = (text: string) => (text.match(LITERAL) ?? []).map((literal) => literal.replace(/^["']|["']$/g, ''));
  const occurs = (literal: string) => new RegExp(`(?<![\\w.])${escapePattern(literal)}(?![\\w])`).test(tested);
  const isInput = (literal: string) =>
    !/^[012]$|^\W?$/.test(literal) && new RegExp(`[({,[] ?["']?${escapePattern(literal)}["']?[,)\\]]`).test(tested);
  const isConstant =
    answer !== '' &&
    !/[a-z_]/i.test(
      answer.replace(LITERAL, '').replace(/ (?::|else\b).*|\b(?:true|false|nil|Some|Ok|to_string|into)\b/gi, ''),
    );
  return (
    CONDITION.test(line) &&
    isConstant &&
    bare(condition).some(isInput) &&
    bare(answer.replace(/ : .*/, '')).every(occurs)
  );
}
