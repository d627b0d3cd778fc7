import { defineCommand, expectNoWords, type Invocation } from '../cli/command.ts';
import { EXIT } from '../cli/exit.ts';
import { json, optOut, text, toggle } from '../cli/flags.ts';
import { openOutputFile } from '../cli/output-file.ts';
import { InputError } from '../core/errors.ts';
import type { Status } from '../core/report/status.ts';
import { oneLine } from '../core/text/printable.ts';
import { openContext } from '../core/context.ts';

const FLAGS = {
  watch: { ...toggle('Keep it up to date until q or Ctrl-C.'), alias: 'w' },
  html: text('FILE', 'Write it as one page, with a timeline, charts and transcripts. - is stdout.'),
  transcripts: optOut('Leave the transcripts and the diffs out of the page.'),
  markdown: toggle("Print the last loop as a pull request's description."),
  json,
};

export default defineCommand(
  {
    summary: 'show the plan, the loop, the last findings and usage',
    usage: ['[--watch] [--json]', '--html FILE [--no-transcripts]', '--markdown'],
    description: [
      "Shows what needs you, the plan's tasks with their commits and cost, the loop with its workers' latest output, the gate's last findings, notes, usage and the index's drift. It starts no agent and runs no check.",
      '`--watch` fills the terminal and follows the files that Polaris writes. Into a pipe, or with `--json`, it prints the status again whenever it changes.',
      "The page of `--html` is one file with no script, in light and dark, fit to attach to a CI run. Its transcripts hold the agents' prompts and answers, and so some of the project's code.",
      'A file that cannot be read is reported, and the rest is still shown.',
    ],
    flags: FLAGS,
    examples: [
      ['polaris-status --watch', 'Follow a loop from another terminal.'],
      ['polaris-status --html report.html', 'Write a page about the last loop.'],
      ['polaris-status --markdown | gh pr create --title Night --body-file -', 'Open a pull request for it.'],
      ['polaris-status --json | jq -r .loop.status', 'Print running, finished, stopped, crashed or null.'],
    ],
    files: {
      'Polaris.md': 'The plan.',
      '.polaris/loop-state.yaml': 'The last loop.',
      '.polaris/history.db': 'Turns, QA runs, notes and calls.',
      '.polaris/transcripts/': 'What each turn was asked, and what it said.',
    },
    exits: {
      ok: 'The status was shown, whatever it is.',
      unavailable: 'The page could not be written, or the files watched.',
    },
  },
  run,
);

type StatusInvocation = Invocation<typeof FLAGS>;

async function run(invocation: StatusInvocation): Promise<number> {
  const { flags, words, terminal, signal } = invocation;
  expectNoWords(words);
  if (flags.html !== undefined && (flags.watch || flags.json))
    throw new InputError(`--html can't be used with --${flags.watch ? 'watch' : 'json'}`, 'Leave one of them out.');
  if (flags.markdown && (flags.watch || flags.json || flags.html !== undefined))
    throw new InputError("--markdown can't be used with --watch, --json or --html", 'Leave one of them out.');
  const context = await openContext();
  const render = await chooseForm(invocation);
  const show = (status: Status) => {
    for (const problem of status.problems) terminal.warn(problem);
    return render(status);
  };

  if (flags.watch) {
    const { watchInPipe, watchOnScreen } = await import('../cli/status/watch.ts');
    if (terminal.stdout.isTerminal && !flags.json) await watchOnScreen(context, invocation);
    else await watchInPipe(context, signal, show);
  } else await show(await (await import('../core/report/status.ts')).readStatus(context, signal));
  return EXIT.ok;
}

async function chooseForm({ flags, terminal }: StatusInvocation): Promise<(status: Status) => void | Promise<void>> {
  const { html: file, watch } = flags;
  if (file !== undefined) {
    const { renderPage } = await import('../core/report/page/page.ts');
    const { readTranscript } = await import('../core/report/transcripts.ts');
    const { readDiffs } = await import('../core/report/diffs.ts');
    return async (status) => {
      const page = flags.transcripts
        ? renderPage(status, (path) => readTranscript(status.root, path), await readDiffs(status))
        : renderPage(status);
      if (file === '-') return terminal.write(page);
      openOutputFile('--html', file)(page);
      if (terminal.stderr.isTerminal) terminal.note(`Wrote ${oneLine(file)}`);
    };
  }
  if (flags.markdown) {
    const { statusAsMarkdown } = await import('../core/report/status-markdown.ts');
    return (status) => terminal.print(statusAsMarkdown(status));
  }
  if (flags.json) {
    const { statusData } = await import('../core/report/status-data.ts');
    return (status) => terminal.json(statusData(status));
  }
  const { layOutPage } = await import('../cli/status/layout.ts');
  const { sectionsOf } = await import('../cli/status/sections.ts');
  const { style, isTerminal, columns } = terminal.stdout;
  return (status) => {
    if (watch) terminal.print(`--- ${new Date(status.at).toISOString()}`);
    terminal.print(layOutPage(sectionsOf(status, style, false), style, isTerminal ? columns : undefined));
  };
}
