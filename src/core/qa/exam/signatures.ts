import type { Node } from 'web-tree-sitter';
import type { ChangedFile } from '../../change/change.ts';
import { type Chunk, chunkFile } from '../../indexing/chunk.ts';
import { type DefinitionKind, KINDS } from '../../indexing/chunking/outline.ts';
import { withTree } from '../../indexing/parser.ts';
import { oneLine } from '../../text/printable.ts';

const MAX_LENGTH = 1200;

/** These can't be used without their members. */
const TYPES: readonly DefinitionKind[] = ['interface', 'type', 'enum', 'struct'];
/** Their names say all that a caller needs. */
const NAMED: readonly DefinitionKind[] = ['route', 'test', 'suite', 'rule', 'resource', 'section', 'component'];

// Grammars name their nodes alike.
const DEFINITION =
  /(?:definition|declaration|_item|statement|method|function|class|module|_spec|signature|assignment|pair|_def)$/;
const FUNCTION = /function|method|arrow|lambda|closure|constructor/;
const BODY = /(?:body|block|compound_statement|^arguments)$/;

/** The heads of the definitions that a file has gained or altered, without any of their bodies. */
export async function newSignatures({ path, before = '', after = '' }: ChangedFile): Promise<string[]> {
  const old = await signaturesIn(path, before);
  return (await signaturesIn(path, after)).filter((signature) => !old.includes(signature));
}

async function signaturesIn(path: string, whole: string): Promise<string[]> {
  // Rust keeps its unit tests at the end of the file that they test.
  const text = whole.replace(/^[ \t]*#\[cfg\(test\)\][^]*/m, '');
  const { language, chunks } = await chunkFile(path, text);
  const read = (root?: Node) =>
    chunks.flatMap((chunk) => {
      const parent = chunk.parent === undefined ? undefined : chunks[chunk.parent];
      if (!chunk.name || chunk.continued || (parent && KINDS[parent.kind] === 'locals')) return [];
      const head = (root && !NAMED.includes(chunk.kind) && headOf(chunk, root, text)) || chunk.name;
      return `${oneLine(head, MAX_LENGTH)}${parent?.name ? `  (in ${parent.name})` : ''}`;
    });
  return (await withTree(language, text, ({ rootNode }) => read(rootNode))) ?? read();
}

function headOf({ content, headLine, startLine, kind }: Chunk, root: Node, text: string): string | undefined {
  const column = content.split('\n')[headLine - startLine]?.search(/\S/) ?? 0;
  const first = root.descendantForPosition({ row: headLine - 1, column });
  let definition = first;
  while (definition && !(definition.isNamed && DEFINITION.test(definition.type))) definition = definition.parent;
  if (!first || !definition) return undefined;

  const nodes = descendantsOf(definition).filter(({ startIndex }) => startIndex >= first.startIndex);
  const hasCode = nodes.some((node) => isBody(node) && FUNCTION.test(node.parent?.type ?? ''));
  const cut = TYPES.includes(kind) && !hasCode ? undefined : nodes.find((node) => isBody(node) || beginsValue(node));
  const comments = nodes.filter(({ type }) => type.endsWith('comment'));
  return comments
    .reduce(
      (head, comment) => head.replace(comment.text, ''),
      text.slice(first.startIndex, cut?.startIndex ?? definition.endIndex),
    )
    .replace(/\s*(?:=>|[:=;])?\s*$/, '');
}

function descendantsOf(node: Node): Node[] {
  return node.children.flatMap((child) => (child ? [child, ...descendantsOf(child)] : []));
}

function isBody(node: Node): boolean {
  return node.isNamed && (BODY.test(node.type) || node.parent?.childForFieldName('body')?.id === node.id);
}

/** A function is no value, since its parameters are wanted. Nor is a parameter's default. */
function beginsValue(node: Node): boolean {
  const isSign = node.type === '=' || (node.type === ':' && node.parent?.type === 'pair');
  return (
    isSign && !FUNCTION.test(node.nextSibling?.type ?? '') && !/param|binding|pattern/.test(node.parent?.type ?? '')
  );
}
