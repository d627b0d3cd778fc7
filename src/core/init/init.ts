import { join } from 'node:path';
import { PROJECT_CONFIG } from '../config/locations.ts';
import { replaceFile } from '../store/replace-file.ts';
import { prepareStateFolder } from '../store/state-folder.ts';
import { isFile } from '../text/files.ts';
import type { Context } from '../context.ts';
import { type Edit, planEdit } from './edit.ts';
import { type EditorName, EDITORS, SERVER_NAME } from './editors.ts';
import { type HookName, HOOKS } from './hooks.ts';
import { withInstructions } from './instructions.ts';
import { withListed, withSetting } from './json-settings.ts';
import { checksToWrite, withChecks } from './project-config.ts';

/** Zed reads only the first of these that it finds. */
const ZED_READS = [
  '.rules',
  '.cursorrules',
  '.windsurfrules',
  '.clinerules',
  '.github/copilot-instructions.md',
  'AGENT.md',
  'AGENTS.md',
  'CLAUDE.md',
  'GEMINI.md',
];
/** Some agent stops reading each of these once there is an AGENTS.md. */
const OUTRANKED = ['CLAUDE.md', 'GEMINI.md', '.junie/guidelines.md'];

/** Works out every edit before any is made, so that one bad file leaves all of them as they were. */
export async function planInit(
  context: Context,
  names: readonly EditorName[],
  hooks: readonly HookName[],
): Promise<Edit[]> {
  const { root } = context;
  const checks = await checksToWrite(context);
  const editors = names.map((name) => EDITORS[name]);
  const edits = [
    planEdit(root, PROJECT_CONFIG, (text) => withChecks(text, checks)),
    ...editors.map(({ settings, key, server }) =>
      planEdit(root, settings, (text, path) => withSetting(text, path, [key, SERVER_NAME], server)),
    ),
    ...hooks.map((name) => planEdit(root, HOOKS[name].settings, (text, path) => withHooks(text, path, name))),
    ...names.flatMap((name) => instructionEdits(root, name)),
  ];
  return [...new Map(edits.map((edit) => [edit.path, edit])).values()];
}

/** A new file of instructions can keep an agent from reading the one that the user has, so it leads on to that. */
function instructionEdits(root: string, editor: EditorName): Edit[] {
  const has = (path: string) => isFile(join(root, path));
  const section = (file: string, lead = '') =>
    planEdit(root, file, (text, path) => withInstructions(has(file) ? text : lead, path));
  const file = (editor === 'zed' && ZED_READS.find(has)) || EDITORS[editor].instructions;
  if (file === 'CLAUDE.md') {
    if (!has(file) && has('AGENTS.md')) return [planEdit(root, file, () => '@AGENTS.md\n'), section('AGENTS.md')];
    // Many projects keep one set of instructions, in AGENTS.md, and have CLAUDE.md import it.
    const edit = section(file);
    return [/^\s*@(?:\.\/)?AGENTS\.md\s*$/m.test(edit.before) ? section('AGENTS.md') : edit];
  }
  const older = OUTRANKED.filter(has);
  return [section(file, older.length > 0 ? `Read and follow ${older.join(' and ')}, too.\n` : '')];
}

export function applyInit({ root }: Context, edits: readonly Edit[]): void {
  prepareStateFolder(root);
  for (const { path, action, after } of edits) if (action !== 'keep') replaceFile(join(root, path), after);
}

/** An agent's settings with the gate among its hooks. An entry that is already there is the user's, and stays. */
function withHooks(text: string, path: string, name: HookName): string {
  const { events, entry } = HOOKS[name];
  const command = `polaris-qa --hook ${name}`;
  const start = name === 'cursor' ? withSetting(text, path, ['version'], 1) : text;
  return Object.values(events).reduce(
    (settings, event) => withListed(settings, path, ['hooks', event], entry(command), command),
    start,
  );
}
