import type { Change } from '../../change/change.ts';
import type { Context } from '../../context.ts';
import { applyDeltas, diffTrees } from '../../git/deltas.ts';
import { asText } from '../../git/paths.ts';
import { isWithin } from '../../text/paths.ts';
import { isBuildOutput, isSmall } from '../../workspace/inventory.ts';
import type { View, Workspace } from '../../workspace/workspace.ts';
import type { Candidate } from '../candidate.ts';
import { optionally } from '../optional.ts';
import { Project } from '../projects/project.ts';
import type { ChangeRequest } from '../request.ts';
import { type Check, commandLine } from './check.ts';
import { type Confinement, confinementFor } from './confinement.ts';
import type { CheckResult } from './result.ts';
import { runCheck, type RunOptions, type Place } from './run.ts';
import { SavedResults } from './saved.ts';

/** What a workspace's files are to be. */
export interface Arrangement {
  /** Whether a changed file is as the change has it. The others are as the base has them. */
  isChanged: (path: string) => boolean;
  /** Texts that replace, or add, files. */
  edits?: ReadonlyMap<string, string>;
}

export const AS_CHANGED: Arrangement = { isChanged: () => true };

/** A change, with the means to run checks on it, on its base and on mixtures of the two. */
export class ChangeRunner {
  readonly change: Change;
  private readonly saved: SavedResults;
  private readonly atBase = new Map<string, CheckResult | undefined>();
  /** For the base, so that it sees nothing that the change's checks have built. */
  private second: Workspace | undefined;
  private likeForLike: Promise<View> | undefined;
  private confining: Promise<Confinement> | undefined;

  constructor(
    private readonly context: Context,
    readonly place: Place,
    readonly request: ChangeRequest,
    private readonly candidate: Candidate,
  ) {
    this.change = candidate.change;
    this.saved = new SavedResults(place.root, [
      place.sandbox !== undefined,
      request.submitted && (request.submitted.ignored ?? 'included'),
    ]);
  }

  /** How a check does at the base. It is run there only if no earlier run has told, or what that told no longer `holds`. */
  async resultAtBase(check: Check, holds?: (saved: CheckResult) => Promise<boolean>): Promise<CheckResult | undefined> {
    const line = commandLine(check);
    if (!this.atBase.has(line)) {
      const { base } = this.change.digests;
      const found = this.saved.find(base, check);
      const saved = found && (!holds || (await holds(found))) ? found : undefined;
      const result = saved ?? (await this.runAtBase(check));
      if (result && !saved) await this.save(base, check, result);
      this.atBase.set(line, result);
    }
    return this.atBase.get(line);
  }

  runAtBase(check: Check, options?: RunOptions): Promise<CheckResult | undefined> {
    this.request.onEvent?.({ type: 'check', name: check.name, atBase: true });
    return optionally(this.request, 'the checks could not be run at the base', async () =>
      this.run(check, await this.secondWorkspace(), { isChanged: () => false }, await this.view(), {}, options),
    );
  }

  /** Runs the change in a workspace with what its checks have, and perhaps more tests. */
  async runInWorkspace(check: Check, edits?: Arrangement['edits'], options?: RunOptions): Promise<CheckResult> {
    return this.run(check, await this.changesWorkspace(), { ...AS_CHANGED, edits }, await this.view(), {}, options);
  }

  /** As `runInWorkspace`, with nothing that earlier runs have left but their builds. */
  async runAfresh(check: Check): Promise<CheckResult> {
    (await this.changesWorkspace()).handOver();
    return this.runInWorkspace(check);
  }

  /** Runs a mutant, or a mixture of old and new files. A cold run gets nothing that an earlier one may have left. */
  async runExperiment(
    check: Check,
    arrangement: Arrangement,
    { isCold, ...options }: RunOptions & { isCold?: boolean } = {},
  ): Promise<CheckResult> {
    const [confinement, warm, workspace] = [await this.confinement(), await this.view(), await this.changesWorkspace()];
    const view = isCold ? { ...warm, ignored: this.request.submitted?.ignored } : warm;
    if (isCold) workspace.handOver();
    const experiment = { ...options, mayFail: true };
    if (confinement.kind === 'throw-away') return this.run(check, workspace, arrangement, view, {}, experiment);
    const { withheld } = confinement;
    return confinement.kind === 'sandbox'
      ? this.run(
          check,
          workspace,
          arrangement,
          { ...view, isMasked: true },
          { withheld, sandbox: confinement.sandbox, crowd: undefined },
          experiment,
        )
      : this.run(check, workspace, arrangement, { ...view, isMasked: true, ignored: [] }, { withheld }, experiment);
  }

  confinement(): Promise<Confinement> {
    return (this.confining ??= confinementFor(this.context, this.place.sandbox));
  }

  /** The change may be the base of the next. */
  remember(check: Check, result: CheckResult): Promise<void> {
    return this.save(this.change.digests.change, check, result);
  }

  async close(): Promise<void> {
    if (this.second) (await this.candidate.pool()).takeBack(this.second);
  }

  private async run(
    check: Check,
    workspace: Workspace,
    { isChanged, edits = new Map<string, string>() }: Arrangement,
    view: View,
    place: Partial<Place>,
    options?: RunOptions,
  ): Promise<CheckResult> {
    const { repository, paths, pathsBefore, pathsAfter } = this.change;
    const held = { repository, tree: await this.treeOf(isChanged) };
    await workspace.checkOut(held.tree, view);
    const isNew = (path: string) => isChanged(path) || !paths.includes(path);
    const files = new Set([
      ...pathsAfter.filter(isNew),
      ...pathsBefore.filter((path) => !isNew(path)),
      ...edits.keys(),
    ]);
    const restore = workspace.overlay(edits);
    try {
      return await runCheck(
        check,
        { ...this.place, ...place, workspace, held, checkout: new Project(workspace.folder, [...files]) },
        options,
      );
    } finally {
      restore();
    }
  }

  private async treeOf(isChanged: Arrangement['isChanged']): Promise<string> {
    const { repository, base, tree, paths } = this.change;
    if (paths.every(isChanged)) return tree;
    if (!paths.some(isChanged)) return base;
    const undone = (await diffTrees(repository, tree, base)).filter(({ path }) => !isChanged(asText(path)));
    return applyDeltas(repository, tree, undone);
  }

  private async secondWorkspace(): Promise<Workspace> {
    const pool = await this.candidate.pool();
    return (this.second ??= pool.lend('gate'));
  }

  private async changesWorkspace(): Promise<Workspace> {
    return this.candidate.workspace ?? this.secondWorkspace();
  }

  /** What the change's own run had. Among the user's files that is all that git ignores, as copies. */
  private view(): Promise<View> {
    const read = async (): Promise<View> => {
      const { context, candidate, request } = this;
      const head = await candidate.head();
      if (request.submitted) return { head, ignored: request.submitted.ignored };
      const [{ included, others }, { files }] = await Promise.all([
        candidate.pool().then(({ origin }) => origin.inventory()),
        context.secrets(),
      ]);
      const read = others.filter((path) => !isBuildOutput(path) && isSmall(context.root, path));
      const apart = files.filter((path) => ![...included, ...read].some((entry) => isWithin(entry, path)));
      return { head, ignored: [...included, ...read, ...apart] };
    };
    return (this.likeForLike ??= read());
  }

  private async save(digest: string, check: Check, result: CheckResult): Promise<void> {
    // On a read-only disk, the base is run again next time.
    await optionally({ signal: this.request.signal }, '', async () => this.saved.save(digest, check, result));
  }
}
