/** What happens while the index is brought up to date or searched. */
export type IndexEvent =
  | { type: 'progress'; label: string; done: number; total: number }
  | { type: 'waiting'; message: string }
  | { type: 'notice'; message: string };

export interface IndexRun {
  signal: AbortSignal;
  onEvent?: (event: IndexEvent) => void;
}
