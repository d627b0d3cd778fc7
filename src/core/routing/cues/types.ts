/** What speaks for one type of task. Phrases are written as `PhraseBook` reads them, without articles. */
export interface Cues {
  /** These count only at the start of a clause, where they say what is asked for. */
  openings: string;
  /** These name the kind of work, and so outweigh its topic: "explain this CSS" is no work on a page. */
  decisive: string;
  /** Seldom said of any other type. */
  strong: string;
  fair: string;
  /** Never enough alone. */
  weak: string;
  /** These count only in a prompt that asks for nothing, but tells how things are. */
  remarks?: string;
  /** Mentioned paths. */
  files?: RegExp;
  /** Text that is known by its form, such as a stack trace. */
  shapes?: RegExp;
}
