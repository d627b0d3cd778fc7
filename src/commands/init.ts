import type { ChalkInstance } from 'chalk';
import which from 'which';
import { defineCommand, expectNoWords, type Invocation } from '../cli/command.ts';
import { EXIT } from '../cli/exit.ts';
import { choices, json, toggle } from '../cli/flags.ts';
import type { Edit } from '../core/init/edit.ts';
import { EDITOR_NAMES, EDITORS, SERVER_COMMAND } from '../core/init/editors.ts';
import { HOOK_NAMES, HOOKS } from '../core/init/hooks.ts';
import { oneLine, printable } from '../core/text/printable.ts';
import { openContext } from '../core/context.ts';

const FLAGS = {
  editor: choices(
    'NAME',
    'Also set up polaris-mcp for claude, vscode, cursor, zed or jetbrains; commas for several.',
    EDITOR_NAMES,
  ),
  hook: choices('AGENT', 'Have claude, codex, gemini, qwen or cursor run the gate before it ends a turn.', HOOK_NAMES),
  'dry-run': toggle('Show what would be written, and write nothing.'),
  json,
};

export default defineCommand(
  {
    summary: "write the project's config, and connect an editor",
    usage: ['[OPTION…]'],
    description: [
      'Writes a commented .polaris/config.yaml with the checks that the project shows. This is optional: no other command needs the file.',
      "With --editor it adds polaris-mcp to that editor's project settings, and a short marked section on the tools to CLAUDE.md (for Claude Code) or AGENTS.md.",
      'It merges with what is there. Settings and comments are kept, a second run changes nothing, and if one file cannot be read then none is written.',
    ],
    flags: FLAGS,
    examples: [
      ['polaris-init', 'Write the checks down, to edit them.'],
      ['polaris-init --editor claude,vscode --dry-run', 'See what connecting two editors would change.'],
      ['polaris-init --hook claude', 'Keep Claude Code from ending its turn on a change that fails.'],
    ],
    files: {
      '.polaris/config.yaml': "The project's settings.",
      ...Object.fromEntries(EDITOR_NAMES.map((name) => [EDITORS[name].settings, `For --editor ${name}.`])),
      ...Object.fromEntries(HOOK_NAMES.map((name) => [HOOKS[name].settings, `For --hook ${name}.`])),
      'CLAUDE.md, AGENTS.md': 'Only the text between the polaris:start and polaris:end markers is ever replaced.',
    },
    exits: { input: 'Bad usage, or a file that cannot be merged with. Nothing was changed.' },
  },
  run,
);

const DONE = { create: 'created', update: 'updated', keep: 'unchanged' };
const PLANNED = { create: 'would create', update: 'would update', keep: 'unchanged' };

async function run({ flags, words, terminal }: Invocation<typeof FLAGS>): Promise<number> {
  expectNoWords(words);
  const { editor = [], hook = [], 'dry-run': isDryRun } = flags;
  const [context, { applyInit, planInit }] = await Promise.all([openContext(), import('../core/init/init.ts')]);
  const edits = await planInit(context, editor, hook);
  if (!isDryRun) applyInit(context, edits);

  const files = edits.map(({ path, action }) => ({ path, action }));
  if (flags.json) terminal.json({ root: context.root, dry_run: isDryRun, files });
  for (const edit of flags.json ? [] : edits) {
    terminal.print(`${(isDryRun ? PLANNED : DONE)[edit.action]} ${oneLine(edit.path)}`);
    if (isDryRun && edit.action !== 'keep') terminal.print(preview(edit, terminal.stdout.style));
  }

  const connected = [...Object.values(EDITORS), ...Object.values(HOOKS)].filter(({ settings }) =>
    edits.some(({ path, action }) => path === settings && action !== 'keep'),
  );
  for (const { next } of isDryRun ? [] : connected) if (next) terminal.note(next);
  if (editor.length + hook.length > 0 && !which.sync(SERVER_COMMAND, { nothrow: true })) {
    terminal.warn(`${SERVER_COMMAND} is not on PATH, so no editor can start it. Install Polaris globally.`);
  }
  return EXIT.ok;
}

/** The lines from the first that differs to the last. */
function preview({ before, after }: Edit, style: ChalkInstance): string {
  const [removed = [], added = []] = [before, after].map((text) => printable(text).match(/.*\n|.+/g) ?? []);
  while (removed.length > 0 && removed[0] === added[0]) for (const lines of [removed, added]) lines.shift();
  while (removed.length > 0 && removed.at(-1) === added.at(-1)) for (const lines of [removed, added]) lines.pop();
  return [
    ...removed.map((line) => style.red(`  - ${line}`.trimEnd())),
    ...added.map((line) => style.green(`  + ${line}`.trimEnd())),
  ].join('\n');
}
