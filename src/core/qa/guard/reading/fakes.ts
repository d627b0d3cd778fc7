import type { Chain } from '../code/chain.ts';
import { type Code, findAll, part, stringOf } from '../code/code.ts';
import type { Flow } from './flow.ts';

const REPLACES_MODULE = /\.(mock|doMock|module|unstable_mockModule)$/;

/** The names of the functions that a call such as `patch("shop.total")` or `jest.mock("./shop")` replaces. */
export function fakedBy(node: Code, chain: Chain, flow: Flow): string[] {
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
