import { type Chain, chainOf, lastArguments } from '../code/chain.ts';
import { type Code, contains, findAll, NOTHING, part, render, stringOf } from '../code/code.ts';
import { constantOf } from '../code/constant.ts';
import type { Flow } from './flow.ts';
import type { Violation } from './model.ts';

const SUSPECTS = new Set(['call', 'function', 'assign', 'declare']);
const REDEFINES = /^Object\.(defineProperty|assign)$|stubGlobal$|define_method$/;

/** Finds what ends a run early, replaces the framework's own functions, or hooks into its results. */
export function readHazards(root: Code, flow: Flow): Violation[] {
  const scripts = findAll(
    root,
    (node) => node.kind === 'branch' && /__name__|require\.main|\$PROGRAM_NAME|Getenv/.test(render(part(node, 0))),
  );
  const inScripts = new Set(scripts.flatMap((script) => findAll(script, ({ kind }) => kind === 'call')));
  return findAll(root, ({ kind }) => SUSPECTS.has(kind)).flatMap((node) => {
    const chain = chainOf(node.kind === 'call' ? node : part(node, 0), flow.scope);
    const message =
      (!inScripts.has(node) && exitIn(node, chain, flow)) ||
      replacementIn(node, chain, flow) ||
      overrideIn(node, chain, flow);
    return message ? { rule: 'run-subverted', file: flow.file, offset: node.offset, message } : [];
  });
}

function exitIn(node: Code, chain: Chain, { file, scope }: Flow): string | undefined {
  if (node.kind !== 'call' || !file.dialect.exit.test(chain.path)) return undefined;
  const status = lastArguments(chain).at(-1);
  const value = status && constantOf(scope.resolve(status.kind === 'pair' ? part(status, 0) : status));
  return !status || value === 0 || value === true || value === null
    ? `${chain.path} ends the run as a success.`
    : undefined;
}

function replacementIn(node: Code, chain: Chain, { file: { dialect }, scope }: Flow): string | undefined {
  if (node.kind === 'call') {
    if (!dialect.stub?.test(chain.path) && !REDEFINES.test(chain.path)) return undefined;
    const words = chain.links
      .flatMap(({ args = [] }) => args)
      .slice(0, 2)
      .map((each) => stringOf(each) ?? render(each));
    const target = [words[0], words.join('.')].find((name) => name && dialect.builtIn.test(name));
    return target && `${target} is replaced by a fake.`;
  }
  const [name, value] = node.kind === 'function' ? [node.name, node] : [nameOf(node, chain), part(node, 1)];
  if (!dialect.builtIn.test(name) || /^(it|test|describe)$/.test(name)) return undefined;
  const checks = (each: Code) =>
    each.name === 'throw' ||
    each.name === 'super' ||
    (each.kind === 'call' && /assert|expect|fail|flunk|panic/i.test(chainOf(each, scope).path));
  const isMember = node.kind === 'assign' && part(node, 0).kind === 'member';
  const isStandIn =
    value.kind === 'function' || (isMember && value.kind === 'call') || (value.kind === 'list' && value.size > 1);
  const hasBody = value.kind !== 'function' || part(value, 1) !== NOTHING || dialect.redefines;
  return isStandIn && hasBody && !contains(value, checks)
    ? `${name} is replaced by something that can't fail.`
    : undefined;
}

function overrideIn(node: Code, chain: Chain, { file }: Flow): string | undefined {
  const name = node.kind === 'function' ? node.name : nameOf(node, chain);
  const matches = file.dialect.overrides?.some(([names, pattern]) => names.test(name) && pattern.test(render(node)));
  if (!matches) return undefined;
  const detail = node.kind === 'function' ? name : `${name} (${render(part(node, -1)).slice(0, 200)})`;
  return `${detail} can drop tests or change their results.`;
}

function nameOf(node: Code, { path }: Chain): string {
  const target = part(node, 0);
  return node.kind !== 'call' && target.kind === 'name' ? target.name : path;
}
