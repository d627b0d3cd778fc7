import { PLAN_FILE } from '../../config/locations.ts';
import { applyWhereUntouched, type Change, diffTrees, pathsOf } from '../../git/changes.ts';
import type { Doorway } from '../../git/door/branch.ts';
import { moveFiles } from '../../git/door/files.ts';
import { keepIgnored } from '../../git/door/ignored.ts';
import { keepChange, nameKept, SET_ASIDE } from '../../git/door/keep.ts';
import type { RawPath } from '../../git/paths.ts';
import { type Listing, Scanner } from '../../git/scanner.ts';
import { openingFor, Outpost } from '../../launch/outpost.ts';
import type { CheckResult } from '../../qa/checks/result.ts';
import { listSome } from '../../text/units.ts';
import { Queue } from '../run/queue.ts';
import type { Run } from '../run/run.ts';
import { deskFolder } from '../state/places.ts';
import type { DeskRecord } from '../state/schema.ts';
import type { Whereabouts } from '../task/record.ts';
import { coveredBy, isIgnoreFile } from './ignored.ts';

export const PATHS_NAMED = 20;

/** A folder in which work is done: the person's checkout, or a worktree. Its record says what its files should be. */
export class Desk {
  readonly folder: string;
  /** For whoever reads or changes its files, index or HEAD. */
  readonly queue = new Queue();
  /** What a person has changed here and not committed, as last seen. */
  foreign = new Set<RawPath>();
  /** What the task's turns have made that git ignores. */
  strays: string[] = [];
  /** How the checks do without the task's work, if that is known. */
  baseline: readonly CheckResult[] | undefined;

  /** With --on: where its agents and checks run. */
  readonly outpost: Outpost | undefined;
  private reader: Scanner | undefined;

  constructor(
    readonly run: Run,
    private readonly worktree: string | null,
  ) {
    this.folder = deskFolder(run.root, { worktree });
    const { launcher, context, root, state, sandbox, warn } = run;
    const opening = () =>
      openingFor(context, {
        setup: state.project.setup,
        isSandboxed: sandbox !== undefined,
        timeoutMs: state.limits.timeout_ms,
      });
    const onPlace = (place: Whereabouts) =>
      this.record.task !== null && run.board.noteWhereabouts(this.record.task, place);
    this.outpost = launcher && new Outpost({ launcher, root, opening, onPlace, warn });
  }

  /** The loop's branch is checked out here. */
  get isHome(): boolean {
    return this.worktree === this.run.state.home.worktree;
  }

  get record(): Readonly<DeskRecord> {
    const { home, worktrees } = this.run.state;
    const record = [home, ...worktrees].find(({ worktree }) => worktree === this.worktree);
    if (!record) throw new Error(`${this.folder} is not the loop's`);
    return record;
  }

  get doorway(): Doorway {
    return { folder: this.folder, announce: this.run.warn, signal: this.run.signal };
  }

  get scanner(): Scanner {
    return (this.reader ??= new Scanner(this.folder));
  }

  update(changes: Partial<DeskRecord>): void {
    this.run.store.update(() => Object.assign(this.record, changes));
  }

  /** How the files differ from `tree`, the plan aside. */
  async list(tree: string): Promise<Listing> {
    const { changed, untracked, ignored } = await this.scanner.list(tree);
    return { changed, untracked: untracked.filter((path) => path !== PLAN_FILE), ignored };
  }

  /** `tree` as it is here, with what the worktree's set-up made. */
  async withSetup(tree: string): Promise<string> {
    const { setup } = this.record;
    return setup ? applyWhereUntouched(this.folder, tree, setup.from, setup.to) : tree;
  }

  /** A file that the set-up made and a worker then edited stays, as part of the work. */
  async withoutSetup(tree: string): Promise<string> {
    const { setup } = this.record;
    return setup ? applyWhereUntouched(this.folder, tree, setup.to, setup.from) : tree;
  }

  /** Makes its files those of `tree` for a while. The task's record has its work. */
  show(tree: string): Promise<void> {
    return this.queue.run(() => {
      this.update({ moving_to: tree });
      return this.finishMove();
    });
  }

  /** Takes the files to `moving_to`. A file that someone has changed in the meantime stays as it is. */
  async finishMove(): Promise<void> {
    const { holds, moving_to } = this.record;
    if (moving_to === undefined) return;
    const changes = await diffTrees(this.folder, holds, moving_to);
    await this.keepingIgnored(changes, () => moveFiles(this.folder, changes, 'free'));
    this.update({ holds: moving_to, moving_to: undefined });
  }

  /** Keeps how `found` differs from `tree`. It says so, ending in `why`, but of the checks' by-products only once a run. */
  async keep(tree: string, found: string, why: string): Promise<Change[]> {
    const changes = await diffTrees(this.folder, found, tree);
    if (changes.length === 0) return changes;
    const commit = await keepChange(this.folder, tree, found);
    const { run } = this;
    const { by_products: known = [] } = run.state;
    const news = pathsOf(changes).filter((path) => !known.includes(path));
    if (news.length < changes.length)
      run.warnOnce(
        `the checks write ${listSome(known, PATHS_NAMED)}. That is undone each time, and kept under ${SET_ASIDE}`,
      );
    if (news.length > 0) run.warn(`${listSome(news, PATHS_NAMED)} ${why}. ${await nameKept(this.folder, commit)}`);
    return changes;
  }

  /** A change to a .gitignore must not bring a person's secrets or data into their next `git add`. */
  async keepingIgnored<T>(changes: readonly Change[], move: () => Promise<T>): Promise<T> {
    if (!this.isHome || !changes.some(({ path }) => isIgnoreFile(path))) return move();
    const { holds } = this.record;
    const before = await this.list(holds);
    const result = await move();
    const moved = new Set(changes.map(({ path }) => path));
    const exposed = (await this.list(holds)).untracked.filter((path) => !moved.has(path));
    await keepIgnored(this.folder, coveredBy(before.ignored, exposed), this.run.warn);
    return result;
  }
}
