import type { ChangedFile } from '../../change/change.ts';
import { type Chunk, chunkFile } from '../../indexing/chunk.ts';
import { KINDS } from '../../indexing/chunking/outline.ts';
import { oneLine } from '../../text/printable.ts';

const MAX_LENGTH = 400;
const BODY = /^(?:[{\n;#]|=>|\/[/*]|\s(?:do|return)\b)/;

/** The heads of the definitions that a file has gained or altered, without any of their bodies. */
export async function newSignatures({ path, before = '', after = '' }: ChangedFile): Promise<string[]> {
  const old = await signaturesIn(path, before);
  return (await signaturesIn(path, after)).filter((signature) => !old.includes(signature));
}

async function signaturesIn(path: string, text: string): Promise<string[]> {
  // Rust keeps its unit tests at the end of the file that they test.
  const { language, chunks } = await chunkFile(path, text.replace(/^[ \t]*#\[cfg\(test\)\][^]*/m, ''));
  return chunks.flatMap((chunk) => {
    const parent = chunk.parent === undefined ? undefined : chunks[chunk.parent];
    if (!chunk.name || chunk.continued || (parent && KINDS[parent.kind] === 'locals')) return [];
    return `${headOf(chunk, language === 'python')}${parent?.name ? `  (in ${parent.name})` : ''}`;
  });
}

function headOf({ content, headLine, startLine }: Chunk, endsAtColon: boolean): string {
  const text = content
    .split('\n')
    .slice(headLine - startLine)
    .join('\n')
    .slice(0, MAX_LENGTH);
  let [end, depth, hasParameters] = [0, 0, false];
  for (; end < text.length; end++) {
    const [sign = '', rest] = [text[end], text.slice(end)];
    // What follows `=` is a value, unless it is a function's parameters.
    const isValue =
      sign === '=' && (hasParameters || !/^=\s*(?:async\s*)?(?:function\b|<|\([^]*?\)[^\n]*?=>)/.test(rest));
    if (depth === 0 && (BODY.test(rest) || isValue || (endsAtColon && sign === ':'))) break;
    depth += Number('(['.includes(sign)) - Number(')]'.includes(sign));
    hasParameters ||= sign === ')';
  }
  return oneLine(text.slice(0, end)).trim();
}
