import { type Answer, TurnTimeout } from '../../models/types.ts';
import type { TaskRoute } from '../../routing/task.ts';
import { denialBehind } from '../../sandbox/denial.ts';
import { addNote, MAX_NOTE_LENGTH, PERSON } from '../../store/history/notes.ts';
import { recordTurnResult } from '../../store/history/turns.ts';
import { oneLine } from '../../text/printable.ts';
import { type Job, Parked } from '../run/job.ts';
import type { Setback } from '../task/tasks.ts';
import { readAnswer, type WorkerAnswer } from './answer.ts';
import { FEEDBACK } from './prompt.ts';

const NOTES_A_TURN = 5;
const PATHS_KEPT = 30;
const SAID_LENGTH = 600;
const EXPLANATION_LENGTH = { least: 20, most: 1200 };

interface WorkerTurn extends TaskRoute {
  turn: number;
  changed: string[];
}

/** Notes what a turn said and changed, and moves the task to where that leaves it. */
export function recordAnswer({ run, key }: Job, answer: Answer | TurnTimeout, turn: WorkerTurn): Setback | undefined {
  const { tasks, store, state } = run;
  const history = run.context.history();
  const by = { agent: turn.route.name, turn: turn.turn };
  const text = answer instanceof TurnTimeout ? '' : answer.text;
  const read = readAnswer(text, state.completion_promise);
  const notes = read.notes.map((note) => oneLine(note, MAX_NOTE_LENGTH)).filter(Boolean);
  for (const note of notes.slice(0, NOTES_A_TURN)) addNote(history, by.agent === PERSON ? 'worker' : by.agent, note);

  const cut =
    answer instanceof TurnTimeout
      ? answer.message
      : answer.stopReason !== 'end_turn' && `the turn ended with ${answer.stopReason}`;
  const question = cut ? undefined : read.question && oneLine(read.question, 2000);
  store.together(() => {
    const said = oneLine(question ? `BLOCKED: ${question}` : lastWords(read.prose, SAID_LENGTH), SAID_LENGTH);
    tasks.noteAttempt(
      key,
      { agent: by.agent, said, changed: turn.changed.slice(0, PATHS_KEPT), tree: tasks.record(key).work?.tree },
      offerIn(read, tasks.record(key).explanation),
    );
    if (question) tasks.block(key, 'question', question);
    else if (!cut && read.promised) {
      tasks.claim(key, {
        ...by,
        model: answer instanceof TurnTimeout ? undefined : answer.model,
        task_type: turn.taskType,
        no_change: read.noChange && oneLine(read.noChange, 1000),
        failing_first: read.failingFirst && oneLine(read.failingFirst, 1000),
      });
    }
  });

  if (question) {
    recordTurnResult(history, by.turn, null, `asked: ${question}`);
    throw new Parked('question', question);
  }
  const denial = !(answer instanceof TurnTimeout || read.promised) && denialBehind(answer.finalText, answer.denials);
  if (denial) throw new Parked('in_the_way', denial);
  if (cut) return { by, reason: cut, feedback: FEEDBACK.cutShort(cut) };
  if (read.promised) return undefined;
  return {
    by,
    reason: 'the agent did not say that it was done',
    feedback: FEEDBACK.noPromise(state.completion_promise, text),
  };
}

/** Without a WHY line, the explanation is how the first turn to offer a commit summed up its work. */
function offerIn({ subject, why, prose, promised }: WorkerAnswer, earlier: string | undefined) {
  const summary = !earlier && (promised || subject) ? lastWords(prose, EXPLANATION_LENGTH.most) : '';
  return {
    subject: subject && oneLine(subject, 200),
    explanation: why
      ? oneLine(why, EXPLANATION_LENGTH.most)
      : summary.length >= EXPLANATION_LENGTH.least
        ? summary
        : undefined,
  };
}

/** The last whole paragraphs that fit, since what comes before them is an agent's narration of its steps. */
function lastWords(prose: string, length: number): string {
  const paragraphs = prose
    .slice(-2 * length)
    .split(/\n\s*\n/)
    .slice(-3);
  while (paragraphs.length > 1 && paragraphs.join('\n\n').length > length) paragraphs.shift();
  return paragraphs.join('\n\n').slice(-length).trim();
}
