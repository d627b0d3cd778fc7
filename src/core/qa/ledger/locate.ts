import { basename, isAbsolute, join, relative } from 'node:path';
import { clip } from '../../text/clip.ts';
import { printable } from '../../text/printable.ts';
import { KB } from '../../text/units.ts';
import { VOLATILE } from '../checks/volatile.ts';
import { sourceOf } from './identity.ts';
import type { TestResult } from './ledger.ts';
import type { Reported, RunFolder } from './runner.ts';

const MESSAGE_LENGTH = 1500;
const VALUE_LENGTH = 500;
const FRAME = /([\w./@+-]+\.\w+)(?::|", line |:line |\()(\d+)/g;

/** Puts a runner's word on a test into the terms of the checkout, so that it is the same in any copy of that. */
export function toResult(runner: string, reported: Reported, site: RunFolder): TestResult {
  const { checkout, cwd } = site;
  const { status, ms, selector, target, isInline } = reported;
  const inside = (text: string) =>
    text.replaceAll(`file://${checkout.folder}/`, '').replaceAll(`${checkout.folder}/`, '');
  const given = reported.file ?? '';
  const loaded =
    given &&
    (isAbsolute(given) ? relative(checkout.folder, given) || '.' : (checkout.find(given, cwd) ?? join(cwd, given)));
  const source = sourceOf(loaded, checkout);
  const test = {
    runner,
    ...(source ? { file: source, compiled: loaded } : { file: loaded, line: reported.line }),
    name: inside(reported.name),
    status,
    ms: ms && Math.round(ms),
    selector,
    target,
    isInline,
  };
  if (status !== 'failed') return test;

  const shown = (text: string | undefined, length: number) => text && clip(printable(inside(text)).trim(), length);
  const failure = {
    message: shown(reported.message, MESSAGE_LENGTH) ?? '',
    ...placeOf(printable((reported.trace ?? '').slice(0, 100 * KB)), test, site),
    expected: shown(reported.expected, VALUE_LENGTH),
    actual: shown(reported.actual, VALUE_LENGTH),
    complaints: reported.complaints?.map((each) => inside(each).replace(VOLATILE, '')),
  };
  return { ...test, failure };
}

/** The first line of the test's own file that the failure went through, else the test's first. */
function placeOf(trace: string, { file, line }: Pick<TestResult, 'file' | 'line'>, { checkout, cwd }: RunFolder) {
  const frames = trace
    .split(/\s/)
    .filter((word) => word.length < 500)
    .join(' ')
    .replaceAll('file://', '')
    .matchAll(FRAME);
  const isOwnFile = checkout.named(basename(file)).includes(file);
  for (const [, path = '', number] of frames) {
    if (isOwnFile && basename(path) === basename(file)) return { path: file, line: Number(number) };
    const other = isOwnFile ? undefined : checkout.find(path, cwd);
    if (other) return { path: other, line: Number(number) };
  }
  return isOwnFile ? { path: file, line } : {};
}
