import { join } from 'node:path';
import { type Config, loadConfig } from './config/load.ts';
import { checkoutBehind, findProject, STATE_FOLDER, userFolder } from './config/locations.ts';
import { errorMessage, UnavailableError } from './errors.ts';
import type { Secrets } from './secrets/secrets.ts';
import type { Database } from './store/database.ts';
import { hasHistory, openHistory } from './store/history.ts';
import { canKeepState, prepareStateFolder } from './store/state-folder.ts';

/** Where a command runs, and with which settings. */
export interface Context {
  /** The current folder, with symlinks resolved. */
  readonly cwd: string;
  /** The project's top folder, or `cwd` outside a project. */
  readonly root: string;
  readonly inProject: boolean;
  readonly config: Config;
  /** The project's history, or the user's outside a project and in a read-only one. It is opened on first use. */
  history(): Database;
  /** The same for a command that only looks: undefined if there is no history yet, and none is made. */
  pastHistory(): Database | undefined;
  /** What must be masked. They are looked for on first use. */
  secrets(): Promise<Secrets>;
  /** For a process that outlives its context. */
  close(): void;
}

export async function openContext(cwd: string = process.cwd()): Promise<Context> {
  const project = findProject(cwd);
  // What an agent notes in a workspace belongs to the project.
  const owner = project && (checkoutBehind(project) ?? project);
  let history: Database | undefined;
  let secrets: Promise<Secrets> | undefined;
  const context: Context = {
    cwd,
    root: project ?? cwd,
    inProject: project !== undefined,
    config: await loadConfig(project),
    history() {
      if (!history?.open) history = openHistory(historyFolder(owner));
      return history;
    },
    pastHistory() {
      const folder = owner && canKeepState(owner) ? join(owner, STATE_FOLDER) : userFolder('state');
      return history || hasHistory(folder) ? context.history() : undefined;
    },
    secrets() {
      const settings = Object.values(context.config.user.settings.agents ?? {}).map(({ env = {} }) => env);
      const known =
        secrets ?? import('./secrets/secrets.ts').then(({ Secrets }) => Secrets.find(context.root, settings));
      return (secrets = known.then((each) => each.refreshed(context.root)));
    },
    close: () => void history?.close(),
  };
  return context;
}

/** Makes way for the next command after a query has met a damaged store, and gives the error to end this one with. */
export function recoverFromDamage(cause: unknown): UnavailableError {
  openHistory(historyFolder(findProject(process.cwd())), true).close();
  return new UnavailableError(`a store was damaged: ${errorMessage(cause)}`, 'Run the command again.', { cause });
}

function historyFolder(project: string | undefined): string {
  return project && canKeepState(project) ? prepareStateFolder(project) : userFolder('state');
}
