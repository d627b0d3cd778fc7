import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import * as z from 'zod/mini';
import { $ZodError } from 'zod/v4/core';
import { errorMessage, InputError } from '../../../errors.ts';
import { replaceFile } from '../../../store/replace-file.ts';
import { type ModelFiles, MODEL_ADVICE } from './files.ts';
import { type ModelFacts, serializeLexicon, type TokenRow } from './lexicon.ts';
import { NUMBER_TYPES, readNumbers } from './numbers.ts';

const DEFAULT_MAX_TOKENS = 512;

const configSchema = z.object({ max_length: z._default(z.nullable(z.int().check(z.positive())), DEFAULT_MAX_TOKENS) });

const tensorSchema = z.object({
  dtype: z.enum(['I8', 'I32', 'I64', 'F16', 'F32', 'F64']),
  shape: z.array(z.int()),
  data_offsets: z.tuple([z.int(), z.int()]),
});
const headerSchema = z.object({
  embeddings: z.extend(tensorSchema, { shape: z.tuple([z.int(), z.int().check(z.positive())]) }),
  weights: z.optional(tensorSchema),
  mapping: z.optional(tensorSchema),
});

const tokenizerSchema = z.looseObject({
  added_tokens: z.array(z.looseObject({ id: z.int(), content: z.string() })),
  model: z.looseObject({
    vocab: z.union([z.record(z.string(), z.int()), z.array(z.tuple([z.string(), z.number()]))]),
    unk_token: z.nullish(z.string()),
    unk_id: z.nullish(z.int()),
  }),
});

/** The tokenizer that wordpiece.ts implements. */
const uncasedBertSchema = z.object({
  added_tokens: z.array(z.object({ content: z.string(), special: z.literal(true) })),
  normalizer: z.object({
    type: z.literal('BertNormalizer'),
    clean_text: z.literal(true),
    handle_chinese_chars: z.literal(true),
    strip_accents: z.nullable(z.literal(true)),
    lowercase: z.literal(true),
  }),
  pre_tokenizer: z.object({ type: z.literal('BertPreTokenizer') }),
  model: z.object({ continuing_subword_prefix: z.literal('##'), max_input_chars_per_word: z.literal(100) }),
});

/** Reads and checks a model2vec model, and writes its lexicon to `path`. */
export function compileLexicon(files: ModelFiles, path: string): void {
  const config = readFileSync(files.config);
  const tokenizer = readFileSync(files.tokenizer);
  const tensors = readFileSync(files.tensors);
  const { max_length: maxTokens } = parse(files.config, config, configSchema);
  const { ids, unknown, bertLiterals } = readVocabulary(files.tokenizer, tokenizer);
  const { table, rowOf } = readTensors(files.tensors, tensors, ids.size);

  const tokens = new Map([...ids].filter(([, id]) => id !== unknown).map(([token, id]) => [token, rowOf(id)]));
  const lengths = [...ids.keys()].map((token) => Buffer.byteLength(token)).sort((a, b) => a - b);
  const facts: ModelFacts = {
    ...table,
    checksum: createHash('sha256').update(config).update(tokenizer).update(tensors).digest('hex'),
    maxTokens,
    // model2vec cuts a text to this length before it tokenizes.
    maxCharacters: maxTokens && maxTokens * (lengths[lengths.length >> 1] ?? 1),
    bertLiterals,
  };
  replaceFile(path, serializeLexicon(facts, tokens));
}

function readVocabulary(path: string, bytes: Buffer) {
  const tokenizer = parse(path, bytes, tokenizerSchema);
  const { vocab, unk_token, unk_id } = tokenizer.model;
  const ids = new Map(Array.isArray(vocab) ? vocab.map(([token], id) => [token, id]) : Object.entries(vocab));
  for (const { content, id } of tokenizer.added_tokens) ids.set(content, id);
  const literals = uncasedBertSchema.safeParse(tokenizer).data?.added_tokens.map(({ content }) => content);
  return { ids, unknown: unk_token ? ids.get(unk_token) : unk_id, bertLiterals: literals?.join('\n') ?? null };
}

/** The file is the length of its JSON header, the header, and then the numbers. */
function readTensors(path: string, bytes: Buffer, tokenCount: number) {
  const dataStart = bytes.length < 8 ? 0 : 8 + Number(bytes.readBigUInt64LE());
  const { embeddings, weights, mapping } = parse(path, bytes.subarray(8, dataStart), headerSchema);
  const [rows, dimensions] = embeddings.shape;

  const bytesOf = ({ dtype, data_offsets: [start, end] }: z.output<typeof tensorSchema>, count: number) => {
    const data = bytes.subarray(dataStart + start, dataStart + end);
    if (data.length === count * NUMBER_TYPES[dtype].bytes) return data;
    throw new InputError(`${path} is cut short, or belongs to another tokenizer`, MODEL_ADVICE);
  };
  bytesOf(embeddings, (mapping ? rows : tokenCount) * dimensions);
  const weightOf = weights && readNumbers(bytesOf(weights, tokenCount), weights.dtype);
  const mapped = mapping && readNumbers(bytesOf(mapping, tokenCount), mapping.dtype);
  return {
    table: { tableStart: dataStart + embeddings.data_offsets[0], numberType: embeddings.dtype, dimensions },
    rowOf: (id: number): TokenRow => ({ row: mapped?.[id] ?? id, weight: weightOf?.[id] ?? 1 }),
  };
}

function parse<T>(path: string, json: Buffer, schema: z.ZodMiniType<T>): T {
  try {
    return schema.parse(JSON.parse(new TextDecoder().decode(json)));
  } catch (error) {
    const fault = error instanceof $ZodError ? `no valid ${error.issues[0]?.path.join('.')}` : errorMessage(error);
    throw new InputError(`${path} is not the ${basename(path)} of a static model (${fault})`, MODEL_ADVICE);
  }
}
