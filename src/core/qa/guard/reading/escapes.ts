import { chainOf } from '../code/chain.ts';
import { type Code, contains, not, part, render } from '../code/code.ts';
import { truthOf } from '../code/constant.ts';
import { allOf, TRUE, unknown } from '../code/logic.ts';
import type { Scope } from '../code/scope.ts';
import type { SourceFile } from '../languages/parse.ts';
import { predicatesOf } from './predicates.ts';

interface Surroundings {
  readonly file: SourceFile;
  readonly scope: Scope;
}

const PASSES_ON = /^(done|reject|next|callback|cb)$|\.(addError|addFailure|append|push|add|set)$/;

/** Whether a statement, or one of a block's own, fails the test. */
export function canFail(node: Code, setting: Surroundings): boolean {
  if (node.kind === 'block') return node.parts.some((statement) => canFail(statement, setting));
  if (node.kind === 'jump') return node.name === 'throw' || /^Err\(|^fmt\.Errorf|^err$/.test(render(part(node, -1)));
  return node.kind === 'call' && setting.file.dialect.failure.test(chainOf(node, setting.scope).path);
}

/** The conditions on which a statement leaves its block without failing the test. */
export function exitsOf(node: Code, setting: Surroundings, jumps = /^(return|break|continue|goto)$/): Code[] {
  const inside = (inner: Code, kept = jumps) => exitsOf(inner, setting, kept);
  const { kind, name, parts } = node;
  const [first, second, third] = [part(node, 0), part(node, 1), part(node, 2)];
  if (kind === 'jump') return jumps.test(name) && !canFail(node, setting) ? [TRUE] : [];
  if (kind === 'block' || kind === 'try') return canFail(node, setting) ? [] : parts.flatMap((each) => inside(each));
  if (kind === 'handler') return both(unknown('an error is thrown'), inside(first));
  if (kind === 'loop') return both(unknown('a loop runs'), inside(third, /^return$/));
  if (kind === 'branch') {
    const kept = name === 'case' ? /^(return|continue)$/ : jumps;
    return [...both(first, inside(second, kept)), ...both(not(first), inside(third, kept))];
  }
  if (kind === 'operation' && name === '&&') return both(first, inside(second));
  return kind === 'operation' && name === '||' ? both(not(first), inside(second)) : [];
}

function both(first: Code, others: readonly Code[]): Code[] {
  return others.map((other) => (other === TRUE ? first : allOf([first, other])));
}

/** Whether a statement, such as `with suppress(Exception)`, catches the failures of those after it. */
export function swallowsRest(statement: Code, { file, scope }: Surroundings): boolean {
  const call = statement.kind === 'assign' ? part(statement, 1) : statement;
  if (call.kind !== 'call' || call.parts.some(({ kind }) => kind === 'function')) return false;
  const { path } = chainOf(call, scope);
  const { swallows, catchAll = /^/ } = file.dialect;
  const manager = scope.lookup(path);
  if (manager && contains(manager, ({ name }) => name === 'yield' || name === '__exit__'))
    return swallowsFailures(manager, { file, scope });
  if (/(^|\.)(raises|assertRaises)$/.test(path)) return /^(AssertionError|(Base)?Exception)$/.test(part(call, 1).name);
  return /suppress$|^recover$/.test(path) && Boolean(swallows?.test(path)) && catchAll.test(render(call));
}

/** Whether a decorator or context manager drops the failures of what it wraps. */
export function swallowsFailures(definition: Code, setting: Surroundings): boolean {
  return contains(definition, (node) =>
    node.name === '__exit__'
      ? render(node).includes('return[true]')
      : node.kind === 'try' && handlingOf(node.parts, setting).dropsFailures,
  );
}

/** What the clauses of a `try` do with the errors of its body. */
export function handlingOf(
  clauses: readonly Code[],
  setting: Surroundings,
): { dropsFailures: boolean; caught?: string } {
  const handlers = clauses.filter(({ kind }) => kind === 'handler');
  const quiet = handlers.filter((handler) =>
    handler.name === 'finally' ? exitsOf(part(handler, 0), setting).length > 0 : !reports(handler, setting),
  );
  const catchesFailures = ({ name }: Code) => name === 'finally' || setting.file.dialect.catchAll?.test(name);
  return { dropsFailures: quiet.some(catchesFailures), caught: quiet[0]?.name };
}

/** Whether a handler throws again, fails, hands the error on, or says exactly which error it expects. */
export function reports(handler: Code, setting: Surroundings): boolean {
  const { file, scope } = setting;
  if (handler.kind === 'branch' && truthOf(scope.resolve(part(handler, 0))) === false)
    return reports(part(handler, 2), setting);
  if (handler.kind === 'jump' && handler.name === 'throw')
    return !file.dialect.skip.test(chainOf(part(handler, 0), scope).path);
  if (handler.kind === 'assign' && contains(part(handler, 1), ({ name }) => /^(e|ex|exc|err|error)$/.test(name)))
    return true;
  if (handler.kind === 'call') {
    const chain = chainOf(handler, scope);
    if (file.dialect.failure.test(chain.path) || (PASSES_ON.test(chain.path) && handler.parts.length > 1)) return true;
    if (file.dialect.assertion.test(chain.path)) {
      return predicatesOf(chain, setting).some(({ strength, isTrivial }) => strength !== 'vague' && !isTrivial);
    }
  }
  return handler.parts.some((each) => reports(each, setting));
}
