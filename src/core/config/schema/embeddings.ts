import * as z from 'zod/mini';

export const embeddingSettings = {
  embeddings: z
    .string()
    .check(
      z.regex(
        /^(local|none|(~|\.{1,2})?\/.*|\w[\w.-]*\/.+)$/,
        'must be local, none, PROVIDER/MODEL or a folder\nStart a folder with /, ~/ or ./.',
      ),
    ),
  rerank: z.string().check(z.regex(/^\w[\w.-]*\/.+$/, 'must be PROVIDER/MODEL\nFor example: voyage/rerank-2.5.')),
};
