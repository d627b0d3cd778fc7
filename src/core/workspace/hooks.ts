import { constants } from 'node:fs';
import { join } from 'node:path';
import { readFile } from '../change/change.ts';
import { type Delta, diffTrees, isAbsent, stagedDeltas } from '../git/deltas.ts';
import { git, GitError, INHERITED, withVariables } from '../git/git.ts';
import { gitPath } from '../git/repository.ts';
import { mayAccess } from '../text/files.ts';
import type { Origin } from './origin.ts';
import type { Workspace } from './workspace.ts';

export type Hook = 'pre-commit' | 'prepare-commit-msg' | 'commit-msg' | 'post-commit';

/** The user's git hooks, run in a workspace that has a commit's files staged. */
export class Hooks {
  private constructor(
    private readonly origin: Origin,
    private readonly folder: string,
    /** The events that `hook.NAME.event` names in git's config. */
    private readonly configured: readonly string[],
  ) {}

  static async open(origin: Origin): Promise<Hooks> {
    const [folder, { settings }] = await Promise.all([gitPath(origin.root, 'hooks'), origin.template()]);
    return new Hooks(
      origin,
      folder,
      settings.flatMap(({ key, value }) => (/^hook\..+\.event$/.test(key) ? value : [])),
    );
  }

  has(...hooks: Hook[]): boolean {
    return hooks.some((hook) => this.configured.includes(hook) || mayAccess(join(this.folder, hook), constants.X_OK));
  }

  /** `edits` are those that it staged or, if it refused, all that it made to the files of `tree`, as a formatter does. */
  async preCommit(workspace: Workspace, tree: string): Promise<{ refusal?: string; edits: Delta[] }> {
    if (!this.has('pre-commit')) return { edits: [] };
    const { store } = this.origin;
    const refusal = await this.run('pre-commit', [], workspace);
    const written = await diffTrees(store, tree, (await workspace.snapshot()).tree);
    if (refusal !== undefined) return { refusal, edits: written.filter(({ from }) => !isAbsent(from)) };
    const hooksIndex = withVariables(store, { GIT_INDEX_FILE: join(workspace.folder, '.git/index') });
    const staged = new Set((written.length > 0 ? await stagedDeltas(hooksIndex, tree) : []).map(({ path }) => path));
    return { edits: written.filter(({ path }) => staged.has(path)) };
  }

  /** The message as the hooks leave it. */
  async approve(workspace: Workspace, message: string): Promise<{ message: string } | { refusal: string }> {
    const name = '.git/COMMIT_EDITMSG';
    workspace.overlay(new Map([[name, message]]));
    const file = join(workspace.folder, name);
    const refusal =
      (await this.run('prepare-commit-msg', [file, 'message'], workspace)) ??
      (await this.run('commit-msg', [file], workspace));
    return refusal === undefined ? { message: readFile(file) ?? message } : { refusal };
  }

  /** Returns what the hook said, if it refused. */
  async run(hook: Hook, args: readonly string[], workspace: Workspace): Promise<string | undefined> {
    if (!this.has(hook)) return undefined;
    const { folder } = workspace;
    const { sandbox, signal, timeoutMs } = this.origin.options;
    const env = {
      ...workspace.environment(process.env),
      ...INHERITED,
      GIT_INDEX_FILE: join(folder, '.git/index'),
      GIT_EDITOR: ':',
    };
    const command = [
      '-c',
      `core.hooksPath=${await workspace.hooksFrom(this.folder)}`,
      'hook',
      'run',
      '--ignore-missing',
      hook,
      '--',
      ...args,
    ];
    try {
      await git(folder, command, { signal, timeoutMs, env, hooks: true, enclosure: sandbox?.enclosure({ folder }) });
      return undefined;
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      const said = (await this.origin.context.secrets()).mask(error.output.trim());
      return said || `The ${hook} hook ${error.code === null ? 'ran out of time' : 'failed without a word'}.`;
    }
  }
}
