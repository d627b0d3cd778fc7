import { type Code, code, not, part, render } from './code.ts';
import { truthOf } from './constant.ts';

export const TRUE = code('literal', 'true');
const FALSE = code('literal', 'false');
const MAX_UNKNOWNS = 12;

export function allOf(conditions: readonly Code[]): Code {
  return conditions.length === 0 ? TRUE : conditions.reduce((a, b) => code('operation', '&&', [a, b]));
}

export function anyOf(conditions: readonly Code[]): Code {
  return conditions.length === 0 ? FALSE : conditions.reduce((a, b) => code('operation', '||', [a, b]));
}

/** Something that can't be worked out from the code, in words. */
export function unknown(description: string): Code {
  return code('other', description);
}

/** Whether `conclusion` holds whenever `premise` does, by trying every value of what is unknown in them. */
export function implies(premise: Code, conclusion: Code): boolean {
  const unknowns: string[] = [];
  const compile = (node: Code): ((values: number) => boolean) => {
    const truth = truthOf(node);
    if (truth !== undefined) return () => truth;
    if (node.kind === 'operation' && node.name === '!=') return compile(not({ ...node, name: '==' }));
    if (node.kind === 'operation' && /^(!|&&|\|\|)$/.test(node.name)) {
      const left = compile(part(node, 0));
      if (node.name === '!') return (values) => !left(values);
      const right = compile(part(node, 1));
      return (values) => (node.name === '&&' ? left(values) && right(values) : left(values) || right(values));
    }
    const text = render(node);
    if (!unknowns.includes(text)) unknowns.push(text);
    const bit = 1 << unknowns.indexOf(text);
    return (values) => (values & bit) !== 0;
  };

  const [holds, follows] = [compile(premise), compile(conclusion)];
  if (unknowns.length > MAX_UNKNOWNS) return render(premise) === render(conclusion);
  for (let values = 0; values < 1 << unknowns.length; values++) if (holds(values) && !follows(values)) return false;
  return true;
}
