import * as z from 'zod/mini';
import { baseUrlOf } from '../../models/http.ts';
import { ModelError } from '../../models/types.ts';
import type { Context } from '../../context.ts';
import { type BatchLimits, inBatches } from './batches.ts';
import { askAboutEach, type Service, serviceNamed } from './service.ts';
import type { Embedder } from './types.ts';
import { normalize } from './vector.ts';

interface Api {
  limits: BatchLimits;
  fields: (kind: 'query' | 'document') => object;
}

const APIS: Record<Service['provider']['api'], Api> = {
  voyage: {
    limits: { texts: 1000, bytesEach: 16_000, bytesInAll: 120_000 },
    fields: (kind) => ({ input_type: kind }),
  },
  openai: {
    limits: { texts: 2048, bytesEach: 8000, bytesInAll: 300_000 },
    fields: () => ({ encoding_format: 'float' }),
  },
};

const item = z.object({ index: z.optional(z.int()), embedding: z.array(z.number()).check(z.minLength(1)) });
const answer = z.pipe(
  z.object({ data: z.array(item) }),
  z.transform(({ data }) => data),
);

export function providerEmbedder(context: Context, route: string, signal: AbortSignal): Embedder {
  const service = serviceNamed(context, 'embeddings', route);
  const { limits, fields } = APIS[service.provider.api];
  return {
    id: `${service.model} at ${baseUrlOf(service.provider)}`,
    async embed(texts, kind) {
      const vectors: Float32Array[] = [];
      for (const input of inBatches(texts, limits)) {
        const body = { input, ...fields(kind) };
        const items = await askAboutEach(service, { stage: 'embed', body, texts: input, answer, signal });
        vectors.push(...items.map(({ embedding }) => normalize(Float32Array.from(embedding))));
      }
      if (new Set(vectors.map((vector) => vector.length)).size <= 1) return vectors;
      throw new ModelError('protocol', `${service.provider.name} answered with vectors of different lengths`);
    },
  };
}
