import { InputError } from '../errors.ts';
import { git } from '../git/git.ts';
import { branchTip, checkoutOf, swapRef } from '../git/repository.ts';
import { commitTree } from '../git/trees.ts';
import { withPlanOf } from '../loop/branch/follow.ts';
import { Queue } from '../loop/run/queue.ts';
import type { Run } from '../loop/run/run.ts';
import { hasWork, type Work } from '../loop/task/record.ts';
import type { Request } from './request.ts';

// An unfinished task has no state but a commit: its files are the work, and its message is the task.

const PREFIX = 'Unfinished: ';

export interface Kept extends Request {
  branch: string;
  tip: string;
  /** The commit that the work was done on. */
  parent: string | null;
  /** Nobody has added a commit to it. */
  isUntouched: boolean;
}

export async function readKept(root: string, branch: string): Promise<Kept> {
  const tip = await branchTip(root, branch);
  const format = ['--no-commit-header', '--format=%H%n%P%n%B'];
  const found = tip && (await git(root, ['rev-list', '-1', ...format, `--grep=^${PREFIX}`, tip]));
  const [commit, parent, subject = '', ...body] = found?.split('\n') ?? [];
  if (!tip || !subject.startsWith(PREFIX))
    throw new InputError(`no branch "${branch}" has an unfinished task`, "See git branch --list 'polaris*' --verbose");
  const [title, text] = [subject.slice(PREFIX.length), body.join('\n').trim()];
  return { branch, tip, parent: parent || null, isUntouched: commit === tip, title, text };
}

/** The branch on which a task's latest work stands, from its first turn on, so that no ending loses it. */
export class TaskBranch {
  /** Null until there is something to keep. */
  name: string | null = null;
  private tip: string | null = null;
  private tree: string | undefined;
  private readonly queue = new Queue();

  constructor(
    private readonly run: Run,
    /** The branch that this one takes the place of. */
    readonly resumed: Kept | undefined,
  ) {}

  /** The task's own or, while a race is open, an attempt's. */
  latestWork(): Work | undefined {
    const records = this.run.state.tasks.filter(hasWork);
    return (records.find(({ races_for }) => !races_for) ?? records[0])?.work;
  }

  async keepTurn(request: Request): Promise<void> {
    const work = this.latestWork();
    if (work && work.tree !== this.tree) await this.keepUnfinished(request, work);
  }

  keepUnfinished({ title, text }: Request, { commit, tree }: Work): Promise<void> {
    const { run } = this;
    this.tree = tree;
    return this.queue.run(async () => {
      const message = (await run.context.secrets()).mask(`${PREFIX}${title}\n\n${text}\n`);
      await this.moveTo(await commitTree(run.objects, await withPlanOf(run, commit, tree), commit, message));
    });
  }

  keep(commit: string): Promise<void> {
    return this.queue.run(() => this.moveTo(commit));
  }

  settled(): Promise<void> {
    return this.queue.run(() => Promise.resolve());
  }

  /** A branch that the user has taken up in the meantime stays as it is, and another is begun. */
  private async moveTo(commit: string): Promise<void> {
    const { root, objects, state } = this.run;
    await objects.publish(commit, state.started_from, async () => {
      if (this.name && (await moveUnused(root, this.name, this.tip, commit))) return;
      for (let nth = 1; ; nth++) {
        this.name = `${state.checkout.branch}${nth > 1 ? `-${nth}` : ''}`;
        if (await swapRef(root, `refs/heads/${this.name}`, null, commit)) return;
      }
    });
    if (!this.tip && this.resumed?.isUntouched) await moveUnused(root, this.resumed.branch, this.resumed.tip, null);
    this.tip = commit;
  }
}

async function moveUnused(root: string, branch: string, from: string | null, to: string | null): Promise<boolean> {
  return !(await checkoutOf(root, branch)) && swapRef(root, `refs/heads/${branch}`, from, to);
}
