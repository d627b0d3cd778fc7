import {
  applyEdits,
  findNodeAtLocation,
  modify,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { InputError } from '../errors.ts';
import { type Editor, SERVER_NAME } from './editors.ts';

/** An editor's settings with Polaris among its servers. An entry that is already there is the user's, and stays. */
export function withServer(text: string, path: string, { key, server }: Editor): string {
  const refusal = (offset: number, problem: string) =>
    new InputError(
      `${path}:${text.slice(0, offset).split('\n').length}: ${problem}`,
      'Fix that file, then run this again.',
    );

  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw refusal(errors[0].offset, `not valid JSON (${inWords(printParseErrorCode(errors[0].error))})`);
  if (!root) return `${text.trimEnd()}\n${JSON.stringify({ [key]: { [SERVER_NAME]: server } }, null, 2)}\n`.trimStart();
  if (root.type !== 'object') throw refusal(root.offset, 'the settings must be an object');

  const [servers, twin] = valuesOf(root, key);
  if (twin) throw refusal(twin.offset, `"${key}" is there twice`);
  if (servers && servers.type !== 'object') throw refusal(servers.offset, `"${key}" must be an object`);
  if (findNodeAtLocation(root, [key, SERVER_NAME])) return text;

  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol: '\n' };
  // Added last, it would come between the last entry and the comment that trails it.
  return applyEdits(text, modify(text, [key, SERVER_NAME], server, { formattingOptions, getInsertionIndex: () => 0 }));
}

function valuesOf(object: Node, key: string): Node[] {
  return (object.children ?? []).flatMap(({ children: [name, value] = [] }) =>
    name?.value === key && value ? value : [],
  );
}

/** `CommaExpected` as `comma expected`. */
function inWords(code: string): string {
  return code.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
}
