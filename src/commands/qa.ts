import { Chalk, type ChalkInstance } from 'chalk';
import { defineCommand, expectNoWords, type Invocation } from '../cli/command.ts';
import { EXIT } from '../cli/exit.ts';
import { choice, choices, duration, json, pick, text, texts, toggle } from '../cli/flags.ts';
import { openOutputFile } from '../cli/output-file.ts';
import { readFileOrStdin } from '../cli/stdin.ts';
import type { Terminal } from '../cli/terminal.ts';
import { showGateEvents } from '../cli/views/qa-events.ts';
import { asText } from '../cli/views/qa-report.ts';
import { POLICIES } from '../core/config/vocabulary.ts';
import { errorMessage, InputError } from '../core/errors.ts';
import { HOOK_NAMES } from '../core/init/hooks.ts';
import { commandLine } from '../core/qa/checks/check.ts';
import { asAnnotations } from '../core/qa/formats/github.ts';
import { asCodeQuality } from '../core/qa/formats/gitlab.ts';
import { asJson } from '../core/qa/formats/json.ts';
import { asJunit } from '../core/qa/formats/junit.ts';
import { asMarkdown } from '../core/qa/formats/markdown.ts';
import { asSarif } from '../core/qa/formats/sarif.ts';
import { ALLOWANCE_SYNTAX, parseAllowance } from '../core/qa/guard/allow.ts';
import { failedReport, type GateReport } from '../core/qa/report.ts';
import { GATE_STAGES } from '../core/qa/request.ts';
import { oneLine } from '../core/text/printable.ts';
import { MB } from '../core/text/units.ts';
import { padding, widthOf } from '../core/text/width.ts';
import { openContext } from '../core/context.ts';

const MAX_PATCH_BYTES = 100 * MB;

const FORMAT_NAMES = ['text', 'json', 'junit', 'sarif', 'github', 'gitlab', 'markdown'] as const;
type Format = (typeof FORMAT_NAMES)[number];

const FORMATS: Record<Format, (report: GateReport, style: ChalkInstance) => string> = {
  text: asText,
  json: asJson,
  junit: asJunit,
  sarif: asSarif,
  github: asAnnotations,
  gitlab: asCodeQuality,
  markdown: asMarkdown,
};

const FLAGS = {
  base: text('REF', 'Judge what changed since REF (default: where the branch left the default branch).'),
  patch: text('FILE', 'Judge this patch, or the one on stdin for -, on a copy of your files as they are now.'),
  only: {
    ...texts('A,B', 'Only these of the stages checks, guard and review, or these checks by name.'),
    offers: GATE_STAGES,
  },
  prove: toggle('Gather evidence: run the tests without the change, as they were, and with the new code broken.'),
  'require-proof': toggle('The same, and fail unless the change is proven.'),
  exam: toggle('Gather evidence, and have a second agent write tests from --task. A failure that is upheld fails.'),
  sandbox: toggle("Run the project's code in a sandbox, where it can write only the project and build caches."),
  hook: choice(
    'AGENT',
    "Answer an agent's hook, whose event is on stdin. polaris-init --hook sets this up.",
    HOOK_NAMES,
  ),
  list: toggle('Print the checks that would run, and the projects that none covers. Run nothing.'),
  allow: texts('RULE=REASON', `Accept findings of the guard: ${ALLOWANCE_SYNTAX}. May be repeated.`),
  task: text('TEXT', 'Tell the examiner and the reviewer what the change is meant to do.'),
  agent: text('NAME', "The reviewer, in place of the review's route."),
  policy: choice('POLICY', 'What the reviewer may do in its copy: refuse, read, auto or sandbox.', POLICIES),
  timeout: duration(
    'SECONDS',
    'The limit for each check (default: 10m with no test finishing) and each turn of the reviewer (30m).',
  ),
  format: choices('FORMAT', 'Print text (default), json, junit, sarif, github, gitlab or markdown.', FORMAT_NAMES),
  report: texts('FORMAT=FILE', 'Also write a report to a file. May be repeated.'),
  json,
};

export default defineCommand(
  {
    summary: 'decide whether a change is done',
    usage: ['[OPTION…]'],
    description: [
      "Judges the working tree in three stages. `checks` runs the project's own tests and linters. `guard` reads the diff for tests that were removed, skipped or weakened. `review` has an agent try to break the change, in a throw-away copy. Only the review needs an agent.",
      'Checks are taken from `qa.checks` in the config, else found from the files of each project in the repository. A timeout, a run without tests and one that ends early are failures. So is a missing tool, unless its check was only found and other tests cover the change. Each test is compared with its result at the base, to tell an old failure from a regression and to find tests that no longer run.',
      "The review is skipped when an earlier stage has failed, or when no agent is at hand and none was asked for. Only the reviewer's last verdict counts, and only PASS passes. It may read its copy; with policy `auto` it may run probes there too.",
      'An allowance in the config counts only as it stands at the base, so a change cannot excuse itself.',
    ],
    flags: FLAGS,
    examples: [
      ['polaris-qa', 'Judge this branch, with what is not yet committed.'],
      ['polaris-qa --only checks,guard --prove', 'Use no agent, and see whether the tests prove the change.'],
      ['polaris-qa --exam --task "$(gh issue view 12)"', 'See whether this branch does all that an issue asks.'],
      ['polaris-qa --format text,github --report junit=qa.xml', 'In CI: a log, annotations and a JUnit file.'],
      ['polaris-qa --prove --patch ui.patch && git apply ui.patch', 'Take a patch only if it holds up.'],
      ["polaris-qa --allow 'test-removed:test/v1=API v1 is gone'", 'Accept tests that were removed on purpose.'],
    ],
    files: {
      '.polaris/config.yaml':
        '`qa.checks`, `qa.timeout`, `qa.evidence_budget`, `qa.allow`, `routes.exam` and `routes.review`.',
      '.polaris/history.db': 'The latest results, for polaris-status.',
    },
    exits: {
      ok: 'PASS.',
      no: 'FAIL or PARTIAL.',
      input: 'Bad usage or config, no checks were found, the base is missing, or the patch does not apply.',
      unavailable: 'The review was asked for or routed and its agent is missing, or the reviewer failed.',
      limit: 'The reviewer ran out of time, or the diff is too large to review.',
    },
  },
  run,
);

async function run(invocation: Invocation<typeof FLAGS>): Promise<number> {
  const { flags, words, terminal } = invocation;
  expectNoWords(words);
  const formats = printedFormats([...(flags.format ?? []), ...(flags.json ? (['json'] as const) : [])]);
  if (flags.hook) return (await import('../cli/qa/hook.ts')).answerHook(flags.hook, invocation);
  if (flags.list) return list(terminal, formats.includes('json'));
  const files = (flags.report ?? []).map(openReportFile);
  const writeFiles = (report: GateReport) => {
    for (const { format, write } of files) write(`${FORMATS[format](report, new Chalk({ level: 0 }))}\n`);
  };
  const report = await gate(invocation).catch((error: unknown) => {
    writeFiles(failedReport(errorMessage(error)));
    throw error;
  });
  // The files come first, so that a closed pipe can't cost them.
  writeFiles(report);
  for (const format of formats) terminal.print(FORMATS[format](report, terminal.stdout.style));
  return report.verdict === 'PASS' ? EXIT.ok : EXIT.no;
}

async function gate({ flags, terminal, signal }: Invocation<typeof FLAGS>): Promise<GateReport> {
  const { base, task, agent: reviewer, policy, timeout: timeoutMs, 'require-proof': isProofRequired } = flags;
  if (flags.exam && !task?.trim())
    throw new InputError('--exam needs a task to examine', 'Say what the change is meant to do with --task.');
  const allow = flags.allow?.map(parseAllowance);
  const only = flags.only?.flatMap((names) => names.split(',')).map((name) => name.trim());
  const [context, { prepareGate }, { runGate }] = await Promise.all([
    openContext(),
    import('../core/qa/prepare.ts'),
    import('../core/qa/gate.ts'),
  ]);
  const prove = flags.prove || flags.exam || isProofRequired;
  const warn = (message: string) => terminal.warn(message);
  if (flags.patch && base) throw new InputError("--patch can't be used with --base", 'Its base is your files.');
  const patch = flags.patch === undefined ? undefined : await readFileOrStdin(flags.patch, MAX_PATCH_BYTES, signal);
  const prepared = await prepareGate(context, { base: patch ? 'HEAD' : base, only, allow, prove, timeoutMs, warn });
  const onEvent = showGateEvents(terminal, signal);
  const request = {
    ...prepared,
    isSandboxed: flags.sandbox,
    isProofRequired,
    wantsExam: flags.exam,
    task,
    reviewer,
    policy,
    timeoutMs,
    signal,
    onEvent,
  };
  return patch ? (await import('../core/qa/patch.ts')).gatePatch(context, request, patch) : runGate(context, request);
}

async function list(terminal: Terminal, asJson: boolean): Promise<number> {
  const listing = await (await import('../core/qa/listing.ts')).listChecks(await openContext());
  const { checks, gaps } = listing;
  const width = Math.max(0, ...checks.map(({ name }) => widthOf(oneLine(name))));
  const lines = [
    ...checks.map(
      ({ name, command, cwd }) =>
        `${oneLine(name)}${padding(oneLine(name), width)}  ${oneLine(commandLine({ name, command, cwd }))}`,
    ),
    ...gaps.map(({ message }) => `Not seen: ${oneLine(message)}`),
  ];
  if (asJson) terminal.json(listing);
  else terminal.print(lines.join('\n') || 'No checks were found.');
  return EXIT.ok;
}

function printedFormats(given: readonly Format[]): Format[] {
  const formats = [...new Set(given)];
  const document = formats.find((format) => ['json', 'junit', 'sarif', 'gitlab'].includes(format));
  if (document && formats.length > 1) {
    throw new InputError(
      `${document} can't share the output with another format`,
      `Write it to a file: --report ${document}=FILE`,
    );
  }
  return formats.length > 0 ? formats : ['text'];
}

function openReportFile(given: string): { format: Format; write: (content: string) => void } {
  const [, format, path] = /^(\w+)[=:](.+)/s.exec(given) ?? [];
  if (!format || !path)
    throw new InputError(`--report takes FORMAT=FILE, not "${given}"`, 'Write it as in --report junit=qa.xml');
  return { format: pick(format, FORMAT_NAMES), write: openOutputFile('--report', path) };
}
