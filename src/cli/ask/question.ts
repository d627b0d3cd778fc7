import { knownNames } from '../../core/agents/registry.ts';
import type { Config } from '../../core/config/load.ts';
import { InputError } from '../../core/errors.ts';
import { readAttachedText, readImage } from '../../core/models/attachments.ts';
import { attachedFile, foundCode } from '../../core/models/prompts.ts';
import { parseRoute } from '../../core/models/route.ts';
import type { Image, ModelRequest } from '../../core/models/types.ts';
import { suggest } from '../../core/text/suggest.ts';
import type { Context } from '../../core/context.ts';
import type { CommandContext } from '../command.ts';
import { showIndexEvents } from '../views/index-events.ts';
import type { AskFlags } from './manual.ts';

const CONTEXT_TOKENS = 6000;

/** Parts `[AGENT] PROMPT`. A prompt may be left unquoted, but two words are taken as the usage line has them. */
export function splitWords(config: Config, words: readonly string[]): { agent?: string; prompt: string } {
  const [first = '', ...rest] = words;
  const isWord = /^\S+$/.test(first);
  const { name } = parseRoute(first);
  const known = knownNames(config);
  if (isWord && known.includes(name)) return { agent: first, prompt: rest.join(' ') };
  if (isWord && rest.length === 1) {
    throw new InputError(
      `no agent is named "${name}"`,
      `${suggest(name, known)} If it is part of the prompt, quote the prompt.`,
    );
  }
  return { prompt: words.join(' ') };
}

export interface Attachments {
  paths: string[];
  files: string[];
  images: Image[];
}

export async function readAttachments({ file = [], image = [] }: AskFlags, signal: AbortSignal): Promise<Attachments> {
  return {
    paths: [...file, ...image],
    files: await Promise.all(file.map(async (path) => attachedFile(path, await readAttachedText(path, signal)))),
    images: await Promise.all(image.map((path) => readImage(path, signal))),
  };
}

/** The prompt with its attachments and, if `withCode`, the code that a search for it finds. */
export async function composeQuestion(
  context: Context,
  { terminal, signal }: CommandContext,
  { message, attachments, withCode }: { message: string; attachments: Attachments | undefined; withCode: boolean },
): Promise<Pick<ModelRequest, 'prompt' | 'images' | 'codeState'>> {
  const parts = [message, ...(attachments?.files ?? [])].filter(Boolean);
  const images = attachments?.images;
  if (!withCode) return { prompt: parts.join('\n\n'), images };

  const [{ codeContext }, { fingerprintTree }] = await Promise.all([
    import('../../core/search/context.ts'),
    import('../../core/agents/tree-state.ts'),
  ]);
  const code = await codeContext(context, message, {
    maxTokens: CONTEXT_TOKENS,
    signal,
    onEvent: showIndexEvents(terminal),
  });
  if (code) parts.push(foundCode(code));
  else terminal.warn('the search found no code to add');
  return { prompt: parts.join('\n\n'), images, codeState: await fingerprintTree(context.root) };
}
