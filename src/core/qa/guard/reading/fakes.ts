import type { Chain } from '../code/chain.ts';
import { type Code, findAll, part, render, stringOf } from '../code/code.ts';
import { isFixed } from '../code/constant.ts';
import type { Flow } from './flow.ts';

const REPLACES_MODULE = /\.(mock|doMock|module|unstable_mockModule)$/;
const MAKES_DOUBLE =
  /^(\w+\.)*((Magic|Async)?Mock|mock|(instance_|object_)?double|SimpleNamespace|create_autospec)$|^OpenStruct\.new$/;

/** The name, among a test's fakes, of an object that is a fake altogether. */
export const wholeOf = (name: string) => `${name}.*`;

/** Whether a value is a mock, an anonymous subclass, or an object that is made up of functions on the spot. */
export function isDouble(value: Code): boolean {
  if (value.kind === 'call' && part(value, -1).kind === 'block') return true;
  if (value.kind === 'call') return part(value, 0).size < 5 && MAKES_DOUBLE.test(render(part(value, 0)));
  return (
    value.kind === 'list' && value.parts.some((each) => [each, part(each, 0)].some(({ kind }) => kind === 'function'))
  );
}

/** The fake that a fixture or RSpec's `let` provides under a name, if it is one. */
export function providedBy(name: string, definition: Code): string[] {
  const last = part(part(definition, 1), -1);
  const value = last.kind === 'jump' || last.name === 'yield' ? part(last, 0) : last;
  return isDouble(value) || (name === 'subject' && isFixed(value)) ? [wholeOf(name)] : [];
}

/** The names of the functions that a call such as `patch("shop.total")` or `jest.mock("./shop")` replaces. */
export function fakedBy(node: Code, chain: Chain, flow: Flow): string[] {
  if (/^(let!?|subject)$/.test(chain.path)) return providedBy(stringOf(part(node, 1)) ?? 'subject', part(node, -1));
  return namesIn(node, chain, flow).flatMap((name) => [name, `.${name}`]);
}

function namesIn(node: Code, { path, links }: Chain, { file }: Flow): string[] {
  if (!file.dialect.stub?.test(path)) return [];
  const args = links.flatMap((link) => link.args ?? []);
  if (REPLACES_MODULE.test(path)) {
    const source = part(node, 1).name;
    const isFromSource = ({ kind, parts: [, value] }: Code) =>
      kind === 'declare' && value?.kind === 'import' && part(value, 0).name === source;
    return findAll(file.root, isFromSource).map((declaration) => part(declaration, 0).name);
  }
  // A spy that is given no behaviour still calls the real function.
  if (path.endsWith('.spyOn')) return [];
  const stubbedCall = links.find(({ name }) => name === 'when')?.args?.[0];
  if (stubbedCall) return [part(stubbedCall, 0).name];
  const named = args.flatMap((argument) => findAll(argument, (each) => stringOf(each) !== undefined))[0];
  return (named && stringOf(named)?.split('.').slice(-1)) ?? [];
}
