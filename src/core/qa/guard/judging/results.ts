import { type Code, findAll, part, render } from '../code/code.ts';
import type { Unit } from '../reading/model.ts';

/** A Rust `Result` that failed the test by `?` or `unwrap`, and is now thrown away by `let _ =` or `.ok()`. */
export function droppedResult(old: Unit, current: Unit): Code | undefined {
  if (!old.file.path.endsWith('.rs')) return undefined;
  const lost = new Set(checkedIn(old));
  for (const text of checkedIn(current)) lost.delete(text);
  return findAll(current.body, ({ kind }) => kind === 'block')
    .flatMap(({ parts }) => parts)
    .find((statement) => {
      const isUnnamed = statement.kind === 'declare' && /^_?$/.test(part(statement, 0).name);
      const value = isUnnamed ? part(statement, 1) : receiverOf(statement, /^(ok|unwrap_or_default)$/);
      return value && lost.has(render(value));
    });
}

function checkedIn({ body }: Unit): string[] {
  return findAll(body, ({ kind }) => kind === 'call' || kind === 'operation')
    .flatMap((node) =>
      node.marks?.some(({ name }) => name === '?') ? node : (receiverOf(node, /^(unwrap|expect)$/) ?? []),
    )
    .map(render);
}

function receiverOf(node: Code, method: RegExp): Code | undefined {
  const callee = part(node, 0);
  return node.kind === 'call' && callee.kind === 'member' && method.test(callee.name) ? part(callee, 0) : undefined;
}
