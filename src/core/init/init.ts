import { join } from 'node:path';
import { PROJECT_CONFIG } from '../config/locations.ts';
import { replaceFile } from '../store/replace-file.ts';
import { prepareStateFolder } from '../store/state-folder.ts';
import type { Workspace } from '../workspace.ts';
import { type Edit, planEdit } from './edit.ts';
import { EDITORS, type EditorName } from './editors.ts';
import { withInstructions } from './instructions.ts';
import { detectSettings, withSettings } from './project-config.ts';
import { withServer } from './server-entry.ts';

/** Works out every edit before any is made, so that one bad file leaves all of them as they were. */
export async function planInit(workspace: Workspace, names: readonly EditorName[]): Promise<Edit[]> {
  const { root } = workspace;
  const additions = await detectSettings(workspace);
  const editors = names.map((name) => EDITORS[name]);
  const edits = [
    planEdit(root, PROJECT_CONFIG, (text) => withSettings(text, additions)),
    ...editors.map((editor) => planEdit(root, editor.settings, (text, path) => withServer(text, path, editor))),
    ...editors.map(({ instructions }) => instructionsEdit(root, instructions)),
  ];
  return [...new Map(edits.map((edit) => [edit.path, edit])).values()];
}

/** Many projects keep one set of instructions, in AGENTS.md, and have CLAUDE.md import it. */
function instructionsEdit(root: string, file: string): Edit {
  const edit = planEdit(root, file, withInstructions);
  return /^\s*@(?:\.\/)?AGENTS\.md\s*$/m.test(edit.before) ? planEdit(root, 'AGENTS.md', withInstructions) : edit;
}

export function applyInit({ root }: Workspace, edits: readonly Edit[]): void {
  prepareStateFolder(root);
  for (const { path, action, after } of edits) if (action !== 'keep') replaceFile(join(root, path), after);
}
