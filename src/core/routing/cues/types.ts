/** What speaks for one type of task. Phrases are written as `PhraseBook` reads them, without articles. */
export interface Cues {
  /** These count only at the start of a clause, where they say what is asked for. */
  openings: string;
  /** Seldom said of any other type. */
  strong: string;
  fair: string;
  /** Never enough alone. */
  weak: string;
  /** Mentioned paths. */
  files?: RegExp;
  /** Text that is known by its form, such as a stack trace. */
  shapes?: RegExp;
}
