import { defineCommand } from '../cli/command.ts';
import { EXIT, exitCodeOf } from '../cli/exit.ts';
import { optionsOf, taskText } from '../cli/loop/options.ts';
import { manual } from '../cli/task/manual.ts';
import { openContext } from '../core/context.ts';
import { InputError } from '../core/errors.ts';
import { gitFolder } from '../core/git/folder.ts';

export default defineCommand(manual, async ({ flags, words, terminal, signal }) => {
  const options = optionsOf(flags, signal);
  const [context, { runTask }, { readRequest }, { readKept }, { LoopView }, { forTask, showEnding }] =
    await Promise.all([
      openContext(),
      import('../core/task/task.ts'),
      import('../core/task/request.ts'),
      import('../core/task/kept.ts'),
      import('../cli/loop/view.ts'),
      import('../cli/task/view.ts'),
    ]);
  const { root } = context;
  if (!gitFolder(root))
    throw new InputError(`${root} is not a git repository`, 'It makes a commit: run git init first.');
  const kept = flags.resume === undefined ? undefined : await readKept(root, flags.resume);
  const [own, { text: given }] = [words.join(' ').trim(), await taskText([], flags, signal)];
  const text = `${own}\n\n${given}`.trim();
  if (!text && !kept) throw new InputError('the task is empty', 'Give one, pipe one in, or name a file with --file.');
  const request = kept
    ? { ...kept, text: `${kept.text}${text && `\n\nThe user says: ${text}`}` }
    : readRequest(own, given);

  const view = await LoopView.open(terminal, flags);
  const ending = await runTask(
    context,
    { ...options, approve: await view.approver(), onEvent: forTask(view.show) },
    request,
    kept,
  ).finally(() => view.close());
  showEnding(ending, flags, terminal);
  return ending.error ? exitCodeOf(ending.error) : EXIT.ok;
});
