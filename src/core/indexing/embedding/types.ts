export interface Embedder {
  /** Changes whenever the vectors would, so vectors with different ids must never be compared. */
  readonly id: string;
  /** It averages a vector for each word, and so knows no word order. */
  readonly isStatic?: true;
  /** A unit vector for each text. A text with no token that the model knows gets zeros. */
  embed(texts: readonly string[], kind: 'query' | 'document'): Promise<Float32Array[]>;
}
