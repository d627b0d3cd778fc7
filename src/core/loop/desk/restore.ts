import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_CONFIG } from '../../config/locations.ts';
import { gitMaybe } from '../../git/git.ts';
import { restoreHistory } from '../../store/history.ts';
import { replaceFile } from '../../store/replace-file.ts';
import { prepareStateFolder } from '../../store/state-folder.ts';
import type { Run } from '../run/run.ts';
import type { Desk } from './desk.ts';

/** Undoes a clean-up that took `.polaris/` with it. The state file is written back by the next save. */
export function restoreHistoryOf({ root, context }: Run): void {
  prepareStateFolder(root);
  restoreHistory(context.history());
}

/** The same, and the project's config, if this desk had it. */
export async function restoreStateFolder({ run, folder, record }: Desk): Promise<void> {
  restoreHistoryOf(run);
  const { config } = run.state.project;
  const path = join(folder, PROJECT_CONFIG);
  if (config === undefined || existsSync(path)) return;
  const hadIt =
    folder === run.root ||
    (await gitMaybe(folder, ['rev-parse', '-q', '--verify', `${record.holds}:${PROJECT_CONFIG}`]));
  if (hadIt) replaceFile(path, config);
}
