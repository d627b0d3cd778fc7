import { languageOf } from '../../../indexing/languages.ts';
import { withTree } from '../../../indexing/parser.ts';
import type { Code } from '../code/code.ts';
import { copyTree } from '../code/syntax.ts';
import { type TestLanguage, testLanguageOf } from '../paths.ts';
import type { Dialect } from './dialect.ts';
import { go } from './go.ts';
import { java } from './java.ts';
import { javascript } from './javascript.ts';
import { python } from './python.ts';
import { ruby } from './ruby.ts';
import { rust } from './rust.ts';

export const DIALECTS: Record<TestLanguage, Dialect> = { javascript, python, go, rust, java, ruby };

export interface SourceFile {
  readonly path: string;
  readonly text: string;
  readonly dialect: Dialect;
  readonly root: Code;
}

/** Undefined if the file is in none of the languages, or defeats its parser. */
export async function parseSource(path: string, original: string): Promise<SourceFile | undefined> {
  const language = testLanguageOf(path);
  if (!language) return undefined;
  const dialect = DIALECTS[language];
  const text = dialect.prepare?.(original) ?? original;
  const syntax = await withTree(languageOf(path), text, (tree) => copyTree(tree, text, dialect.grammar));
  return syntax && { path, text, dialect, root: syntax.lower() };
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let index = text.indexOf('\n'); index >= 0 && index < offset; index = text.indexOf('\n', index + 1)) line++;
  return line;
}
