import {
  applyEdits,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { InputError } from '../errors.ts';

// Edits to an editor's or an agent's settings, which keep their comments and their layout.

/** Sets a value, unless there is one: that is the user's. */
export function withSetting(text: string, path: string, keys: string[], value: unknown): string {
  return nodeAt(text, path, keys) ? text : edited(text, keys, value);
}

/** Adds to a list, unless something in it has the text `sign`. */
export function withListed(text: string, path: string, keys: string[], item: unknown, sign: string): string {
  const list = nodeAt(text, path, keys);
  if (!list) return edited(text, keys, [item]);
  if (list.type !== 'array') throw refusal(text, path, list.offset, `"${keys.at(-1)}" must be a list`);
  return text.slice(list.offset, list.offset + list.length).includes(sign) ? text : edited(text, [...keys, 0], item);
}

function nodeAt(text: string, path: string, keys: string[]): Node | undefined {
  const errors: ParseError[] = [];
  let node = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0])
    throw refusal(text, path, errors[0].offset, `not valid JSON (${inWords(printParseErrorCode(errors[0].error))})`);
  for (const [index, key] of keys.entries()) {
    if (!node) return undefined;
    const owner = index > 0 ? `"${keys[index - 1]}"` : 'the settings';
    if (node.type !== 'object') throw refusal(text, path, node.offset, `${owner} must be an object`);
    const twin = node.children?.filter(({ children }) => children?.[0]?.value === key)[1];
    if (twin) throw refusal(text, path, twin.offset, `"${key}" is there twice`);
    node = findNodeAtLocation(node, [key]);
  }
  return node;
}

function edited(text: string, keys: JSONPath, value: unknown): string {
  if (!parseTree(text, [], { allowEmptyContent: true })) {
    const whole = keys.reduceRight((inner, key) => ({ [key]: inner }), value);
    return `${text.trimEnd()}\n${JSON.stringify(whole, null, 2)}\n`.trimStart();
  }
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol: '\n' };
  // Added last, it would come between the last entry and the comment that trails it.
  const options = { formattingOptions, isArrayInsertion: true, getInsertionIndex: () => 0 };
  return applyEdits(text, modify(text, keys, value, options));
}

function refusal(text: string, path: string, offset: number, problem: string): InputError {
  const line = text.slice(0, offset).split('\n').length;
  return new InputError(`${path}:${line}: ${problem}`, 'Fix that file, then run this again.');
}

/** `CommaExpected` as `comma expected`. */
function inWords(code: string): string {
  return code.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
}
