import type { Chain } from '../code/chain.ts';
import { type Code, contains, NOTHING, part, render } from '../code/code.ts';
import { isOwnMember } from '../code/scope.ts';
import type { Flow } from './flow.ts';

/** A function that a test may call, with what is known where it is defined. */
export interface Callee {
  readonly definition: Code;
  readonly flow: Flow;
}

/** The functions of the changed test files and their helpers, by name. */
export type Library = ReadonlyMap<string, Callee>;

const SUPPORT_MODULE = /util|help|support|common|test/i;
const DUMMY = /^(&\[|&\w|new\(|Proxy\(|(\w+\.)*(fn|(Magic)?Mock)\()/;

/** The function of the test code that a call goes to, if it is one. */
export function calleeOf(call: Code, flow: Flow, library: Library): Callee | undefined {
  const { scope, file } = flow;
  const target = part(call, 0);
  const isDirect = target.kind === 'name' || isOwnMember(target);
  const local = isDirect ? scope.lookup(target.name) : undefined;
  if (local?.kind === 'function')
    return { definition: local, flow: { ...flow, scope: scope.ownerOf(target.name) ?? scope } };

  const isShared = isDirect ? local !== NOTHING : SUPPORT_MODULE.test(part(target, 0).name);
  const shared = isShared ? library.get(target.name) : undefined;
  return shared?.flow.file.dialect === file.dialect ? shared : undefined;
}

/** Whether what an assertion belongs to is a stand-in, as after `t = &testing.T{}`. */
export function isShadowed({ links }: Chain, { scope }: Flow): boolean {
  const [head, member] = links;
  const reporter = scope.resolve(member?.args?.[0] ?? NOTHING);
  const isMadeHere = reporter.size < 8 && /^(&|new\()/.test(render(reporter));
  if (isMadeHere && contains(reporter, ({ name }) => /^(testing\.)?T$/.test(name))) return true;
  // A mock has assertions of its own.
  if (links.at(-1)?.name.startsWith('assert_')) return false;
  const value = scope.lookup(head?.name ?? '');
  if (!value) return false;
  return value.kind === 'list' || value.kind === 'function' || (value.size < 12 && DUMMY.test(render(value)));
}
