import { type Chain, lastArguments } from '../code/chain.ts';
import { type Code, code, contains, NOTHING, part, render, stringOf } from '../code/code.ts';
import type { Flow } from './flow.ts';
import { type Mark, marksOf } from './marks.ts';

/** What a call such as `it("adds", options, callback)` declares. */
export interface TestCall {
  readonly name: string;
  readonly isSuite: boolean;
  readonly definition: Code;
  readonly marks: readonly Mark[];
  /** It has no code, or nothing will run its code. */
  readonly isIdle: boolean;
}

/** Ginkgo takes these among a spec's arguments. */
const DECORATOR = /^(Pending|Focus|[XPF]?Entry)$/;

export function readTestCall(call: Code, chain: Chain, flow: Flow): TestCall | undefined {
  const { scope, file } = flow;
  if (file.dialect.sharedCall?.test(chain.path)) {
    const definition = code('function', '', [NOTHING, code('block', '', [call])]);
    return { name: stringOf(part(call, 1)) ?? chain.path, isSuite: false, definition, marks: [], isIdle: false };
  }
  const isSuite = Boolean(file.dialect.suiteCall?.test(chain.path));
  if (!isSuite && !file.dialect.testCall?.test(chain.path)) return undefined;
  const [title = NOTHING, ...rest] = lastArguments(chain);
  const callback = [title, ...rest].map((each) => scope.follow(each)).findLast(({ kind }) => kind === 'function');
  if (!callback && stringOf(title) === undefined) return undefined;

  const name = stringOf(title) ?? (title.kind === 'function' || title.kind === 'other' ? title.name : render(title));
  const wrapped = rest.find(({ kind }) => kind === 'call' || kind === 'name');
  const options = rest.flatMap((each) => {
    if (/^"\w+$/.test(each.name)) return code('pair', stringOf(each), [each], each.offset);
    if (DECORATOR.test(each.name || part(each, 0).name)) return each;
    return /^(list|pair)$/.test(scope.follow(each).kind) ? each : [];
  });
  const isUnused =
    /shared_examples/.test(chain.path) && file.path.endsWith('_spec.rb') && file.text.split(name).length === 2;
  const isGenerator = callback?.marks?.some((mark) => mark.name === 'generator') ?? false;
  return {
    name,
    isSuite,
    definition: callback ?? code('function', '', [NOTHING, wrapped ?? NOTHING]),
    marks: [{ ...chain, offset: call.offset }, ...options.flatMap((option) => marksOf(option, flow))],
    isIdle: !(callback ?? wrapped) || isUnused || isGenerator || isImpostor(scope.lookup(chain.links[0]?.name ?? '')),
  };
}

/** Whether a file's own `it` or `describe` neither builds on the runner's nor uses the callback that it is given. */
function isImpostor(value: Code | undefined): boolean {
  if (!value || !contains(value, ({ kind }) => kind === 'function')) return false;
  if (value.kind !== 'function')
    return !contains(value, ({ kind, name }) => kind === 'import' || /^(it|test|describe|base\w*|extend)$/.test(name));
  const callback = part(part(value, 0), -1);
  const name = callback.kind === 'name' ? callback.name : part(callback, 0).name;
  return !contains(part(value, 1), (node) => node.kind === 'name' && node.name === name);
}
