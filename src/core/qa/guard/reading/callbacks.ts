import type { Chain } from '../code/chain.ts';
import { type Code, code, part, render } from '../code/code.ts';
import { unknown } from '../code/logic.ts';
import { reports } from './escapes.ts';
import { FLAWS } from './flaws.ts';
import { enterLoop, type Flow, flawed, given } from './flow.ts';

const LOOPS = /^(forEach|each(_\w+)?|for_each|map|times)$/;
const LISTENS = /\.(on|once|addEventListener|addListener|subscribe|ifPresent)$/;

/** The collection that a call such as `cases.forEach(…)` goes through. */
export function loopedBy(call: Code): Code | undefined {
  const callee = part(call, 0);
  const loops = callee.kind === 'member' && LOOPS.test(callee.name) && part(call, -1).kind === 'function';
  return loops ? part(callee, 0) : undefined;
}

export function isAsync({ marks = [] }: Code): boolean {
  return marks.some(({ name }) => name === 'async');
}

/** What a call means for the callbacks that it is given. `waits` is whether the test has a way to wait for them. */
export function flowInside(call: Code, { path, links }: Chain, flow: Flow, waits: boolean): Flow {
  const { swallows, defers, assertion, testCall } = flow.file.dialect;
  const { isDiscarded } = flow;
  const callback = part(call, -1);
  const matcher = `${path} ${part(part(call, 1), 0).name}`;

  if (assertion.test(path) && /throw|raise|reject|panics/i.test(matcher) && !/not/i.test(path))
    return flawed(flow, FLAWS.caught);
  if (swallows?.test(path) && (isDiscarded || /Settled|suppress/.test(path))) return flawed(flow, FLAWS.caught);
  if (links.at(-1)?.name === 'catch' && callback.kind === 'function' && !reports(callback, flow))
    return flawed(flow, FLAWS.caught);
  if (isDiscarded && !waits && defers?.test(path)) return flawed(flow, FLAWS.late);
  if (isDiscarded && path === 'it' && testCall?.test(path)) return flawed(flow, FLAWS.nested);
  if (!waits && LISTENS.test(path))
    return given(flow, unknown(`${render(code('list', '', call.parts.slice(1, -1)))} happens`));
  const collection = loopedBy(call);
  if (!collection) return flow;
  return isDiscarded && isAsync(callback) ? flawed(flow, FLAWS.late) : enterLoop(collection, flow);
}
