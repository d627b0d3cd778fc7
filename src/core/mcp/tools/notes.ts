import { mainCheckout } from '../../git/repository.ts';
import { addNote, latestNotes, MAX_NOTE_LENGTH, type Note, PERSON } from '../../store/history/notes.ts';
import { oneLine } from '../../text/printable.ts';
import { openContext, type Context } from '../../context.ts';
import { fitLines, maxTokens } from '../budget.ts';
import { defineTool, words } from '../tool.ts';

const NOTES_READ = 200;

export const NOTE_TOOLS = {
  read_notes: defineTool({
    title: 'Read notes',
    description:
      'Returns what people and earlier agents have noted about this project, newest first: decisions, traps and conventions. Read them before you begin a task.',
    effect: 'reads',
    input: { max_tokens: maxTokens },
    async run({ max_tokens }, { context }) {
      const lines = (await notesFor(context)).map(({ at, author, text }) =>
        oneLine(`- ${new Date(at).toISOString().slice(0, 10)} ${author}: ${text}`),
      );
      return fitLines(lines.reverse(), max_tokens) || 'There are no notes.';
    },
  }),

  add_note: defineTool({
    title: 'Add a note',
    description:
      "Keeps one fact that later agents need and can't see in the code, such as a decision and its reason. The latest notes go into every worker's prompt, so keep it short, and don't report progress with it.",
    effect: 'records',
    input: { text: words('The fact, in a sentence or two.', MAX_NOTE_LENGTH) },
    run({ text }, { context, caller }) {
      addNote(context.history(), caller === PERSON ? 'agent' : oneLine(caller, 64), text);
      return 'Noted.';
    },
  }),
};

/** A linked worktree with no notes of its own, such as a parallel worker's, has those of the main checkout. */
async function notesFor(context: Context): Promise<Note[]> {
  const own = notesOf(context);
  const folder = own.length === 0 && (await mainCheckout(context.root));
  if (!folder) return own;
  const main = await openContext(folder);
  try {
    return notesOf(main);
  } finally {
    main.close();
  }
}

function notesOf(context: Context): Note[] {
  const history = context.pastHistory();
  return history ? latestNotes(history, NOTES_READ) : [];
}
