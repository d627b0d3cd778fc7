import type { Node } from 'web-tree-sitter';
import { type Edit, insertion } from './edits.ts';
import { type Grammar, NODES, spansAny } from './grammars.ts';

/**
 * The same code in other text: each space between two tokens of these lines is padded. A test that runs the code
 * can't tell, and one that looks for it in the source can.
 */
export function paddingOn(lines: ReadonlySet<number>, text: string, node: Node, grammar: Grammar): Edit[] {
  if (NODES.verbatim.test(node.type) || !spansAny(node, lines)) return [];
  return node.children.flatMap((child, index, children) => {
    const isGap =
      lines.has(child.startPosition.row + 1) &&
      !child.type.includes('comment') &&
      /^ +$/.test(text.slice(children[index - 1]?.endIndex ?? child.startIndex, child.startIndex));
    return [
      ...(isGap ? [insertion(child.startIndex, grammar.padding)] : []),
      ...paddingOn(lines, text, child, grammar),
    ];
  });
}
