/** The files of a tiny model2vec model. `words` gives each token's vector. */
export function staticModelFiles(words) {
  const dimensions = Object.values(words)[0].length;
  const rows = { '[UNK]': Array(dimensions).fill(9), ...words };
  const table = Buffer.from(Float32Array.from(Object.values(rows).flat()).buffer);
  const shape = [Object.keys(rows).length, dimensions];
  const header = Buffer.from(JSON.stringify({ embeddings: { dtype: 'F32', shape, data_offsets: [0, table.length] } }));
  const headerLength = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer);
  return {
    'config.json': '{}',
    'model.safetensors': Buffer.concat([headerLength, header, table]),
    'tokenizer.json': JSON.stringify({
      added_tokens: [],
      normalizer: {
        type: 'BertNormalizer',
        clean_text: true,
        handle_chinese_chars: true,
        strip_accents: null,
        lowercase: true,
      },
      pre_tokenizer: { type: 'BertPreTokenizer' },
      model: {
        type: 'WordPiece',
        unk_token: '[UNK]',
        continuing_subword_prefix: '##',
        max_input_chars_per_word: 100,
        vocab: Object.fromEntries(Object.keys(rows).map((token, id) => [token, id])),
      },
    }),
  };
}
