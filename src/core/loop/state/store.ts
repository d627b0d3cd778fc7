import type { Plan } from '../../plan/plan.ts';
import { parsePlan } from '../../plan/parse.ts';
import type { Records, RecordStore } from '../task/records.ts';
import { saveState } from './file.ts';
import { showPlan } from './plan-file.ts';
import type { LoopState } from './schema.ts';

/**
 * A loop's state, which is saved whenever it is changed. The process may be killed at any `await`,
 * so what must hold together is changed in one `update`, or `together`.
 */
export class LoopStore implements RecordStore {
  private parsed: Plan | undefined;
  private depth = 0;
  private clock = performance.now();

  constructor(
    private readonly root: string,
    private readonly current: LoopState,
    private readonly isSaved = true,
  ) {}

  get state(): Readonly<LoopState> {
    return this.current;
  }

  /** Running time since the last save. */
  get unsavedMs(): number {
    return Math.round(performance.now() - this.clock);
  }

  update(change: (state: LoopState) => void): void {
    this.together(() => change(this.current));
  }

  /** Makes several changes, and saves them as one. */
  together<T>(changes: () => T): T {
    let result: T;
    this.depth++;
    try {
      result = changes();
    } finally {
      this.depth--;
    }
    if (this.depth === 0) this.save();
    return result;
  }

  /** Makes a change that a crash may lose, and that is not worth a save of its own. */
  tally(change: (state: Pick<LoopState, 'spent' | 'polaris' | 'unannounced'>) => void): void {
    change(this.current);
  }

  read(): Records {
    const { plan: source = '', tasks, phases } = this.current;
    if (this.parsed?.source !== source) this.parsed = parsePlan(source);
    return { plan: this.parsed, tasks, phases };
  }

  edit(change: (records: Records) => Records): void {
    this.update((state) => {
      const { plan, tasks, phases } = change(this.read());
      this.parsed = plan;
      Object.assign(state, { plan: state.plan === undefined ? undefined : plan.source, tasks, phases });
    });
  }

  /** Writes the plan to the user's Polaris.md, unless that is another branch's, or has an edit that has not been taken in. */
  showPlan(): void {
    const { root, current } = this;
    if (current.plan === undefined || current.own_branch || !showPlan(root, current, this.read().plan)) return;
    this.update((state) => (state.seed = state.plan));
  }

  save(): void {
    const { current } = this;
    if (current.active) {
      current.spent.time_ms += this.unsavedMs;
      current.updated_at = new Date().toISOString();
    }
    this.clock = performance.now();
    if (this.isSaved) saveState(this.root, current);
  }
}
