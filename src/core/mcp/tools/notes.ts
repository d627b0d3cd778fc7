import { addNote, latestNotes, MAX_NOTE_LENGTH, PERSON } from '../../store/history/notes.ts';
import { oneLine } from '../../text/printable.ts';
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
    run({ max_tokens }, { context }) {
      const history = context.pastHistory();
      const lines = (history ? latestNotes(history, NOTES_READ) : []).map(({ at, author, text }) =>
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
