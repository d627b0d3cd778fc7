import { dirname } from 'node:path';

const FOREIGN =
  /(?:^|\/)(?:\.[^/.][^/]*|node_modules|site-packages|vendor(?:ed)?|third[_-]?party|extern(?:al)?|deps|[\w-]*fixtures?_*|test[_-]?data|tests?|__tests__|specs?|_*examples?|samples?|demos?|templates?|playgrounds?|fuzz|bench(?:es|marks?)?)(?:\/|$)/i;

/** Whether a folder holds fixtures, examples or other people's code. A manifest there makes no project. */
export function isForeign(folder: string): boolean {
  return FOREIGN.test(folder);
}

/** Whether a test belongs to an example, a fixture or the like, and not to the project. */
export function isForeignTest(path: string): boolean {
  return isForeign(dirname(path).replace(/\btests?\b/g, 'x'));
}
