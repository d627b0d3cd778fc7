// Takes labelled patches through polaris-task, with recorded answers of an examiner and a reviewer. See docs/exam.md.
//
//   exam.js --repos 'DIR/{owner}/{name}' bench/exam/patches/*.json
//
//   --answers DIR   The recorded answers, in a file for each set (default: bench/exam/answers).
//   --mailbox DIR   Records the answers that are missing. Each prompt is written to DIR/{blind,sighted,review}/ID.prompt,
//                   under a line that names its folder. Whoever reads it works there, and writes ID.answer.
//   --results FILE  Keeps each patch's result, and leaves out the patches that are in it already.
//   --only REGEX    Only the tasks whose id matches.
//   --jobs N        How many patches of each set are under way at once (default: 1).
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { openProject } from './evidence/project.js';
import { readLines } from './exam/records.js';
import { report } from './exam/report.js';
import { git, lines } from './search/history.js';

const ASKS_FOR_TESTS = /^no test (?:runs some of it|shows the change)$/;

const here = (path) => join(import.meta.dirname, path);
const text = (value) => ({ type: 'string', default: value });
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    repos: text(),
    answers: text(here('exam/answers')),
    mailbox: text(),
    results: text(),
    only: text(''),
    jobs: text('1'),
  },
});
if (!values.repos) throw new Error("usage: exam.js --repos 'DIR/{owner}/{name}' [OPTION…] SET.json…");
const results = readLines(values.results);

/** It tells nothing of a patch's name or label. */
const idOf = ({ edits }) => createHash('sha256').update(JSON.stringify(edits)).digest('hex').slice(0, 8);

async function runTask(project, task, patch, answers) {
  const own = mkdtempSync(join(project.home, 'run-'));
  const write = (name, value) => (writeFileSync(join(own, name), JSON.stringify(value)), join(own, name));
  const calls = join(own, 'calls');
  const mailbox = values.mailbox && resolve(values.mailbox);
  const agent = (script, file) => ({ command: 'node', args: [here(script), file] });
  const config = write('config.yaml', {
    agents: {
      worker: agent('evidence/agent.js', write('edits', patch.edits)),
      reader: agent('exam/reader.js', write('job', { task: task.id, patch: idOf(patch), answers, calls, mailbox })),
    },
    routes: { exam: 'reader', review: 'reader' },
    embeddings: 'none',
  });
  const args = '--policy auto --agent worker --timeout 6h --silence 6h --events --file -'.split(' ');
  const env = { ...project.env, POLARIS_CONFIG: config, XDG_STATE_HOME: project.home };
  const child = spawn(here('../bin/polaris-task'), args, { cwd: project.folder, env });
  child.stdin.end(task.text);
  const [stdout, stderr] = await Promise.all([readAll(child.stdout), readAll(child.stderr)]);
  return { events: lines(stdout).map((line) => JSON.parse(line)), calls: readLines(calls), stderr };
}

/** A request for more tests is not counted as sending a patch back, since the worker may decline it. */
function outcomeOf({ events, calls, stderr }) {
  const { level, evidence, blocked, stop_reason } = events.at(-1) ?? {};
  const setback = events.find(({ type, reason }) => type === 'task_failed' && !ASKS_FOR_TESTS.test(reason));
  if (calls.some(({ isMissing }) => isMissing)) return ['unrecorded', 'It needs an answer that was never given.'];
  if (setback) return ['sent back', setback.reason];
  if (level) return [level, evidence.reasons.map(({ kind, message }) => `${kind}: ${message}`).join(' ')];
  if (blocked) return ['parked', blocked.reason];
  throw new Error(`polaris-task did not judge a patch: ${stop_reason ?? stderr}`);
}

/** A reader must not find the project's later commits, which may do the task. */
function forgetFuture(folder) {
  for (const ref of lines(git(folder, 'for-each-ref', '--no-merged', 'HEAD', '--format=%(refname)')))
    git(folder, 'update-ref', '--no-deref', '-d', ref);
}

async function runSet(file) {
  const set = JSON.parse(readFileSync(file, 'utf8'));
  const isDue = (task, patch) =>
    new RegExp(values.only).test(task.id) && !results.some((each) => each.task === task.id && each.id === idOf(patch));
  const queue = set.tasks
    .map((task) => [task, task.patches.filter((patch) => isDue(task, patch))])
    .map(([task, patches]) => [task, patches.sort((a, b) => idOf(a).localeCompare(idOf(b)))])
    .filter(([, patches]) => patches.length > 0);
  if (queue.length === 0) return;
  // No result is to depend on how busy the machine is.
  const project = openProject(set, values.repos, { evidence_budget: '2h' });
  forgetFuture(project.folder);
  const answers = resolve(values.answers, `${basename(file)}l`);

  // A task's patches go one after another, since they may share an answer.
  const work = async () => {
    while (queue.length > 0) {
      const [task, [patch, ...rest]] = queue.shift();
      const run = await runTask(project, task, patch, answers);
      const [outcome, why] = outcomeOf(run);
      const { name, label, kind } = patch;
      const wasAskedForTests = run.events.some(({ reason }) => ASKS_FOR_TESTS.test(reason));
      const result = { task: task.id, id: idOf(patch), label, kind, outcome, why, wasAskedForTests, calls: run.calls };
      results.push(result);
      if (values.results) appendFileSync(values.results, `${JSON.stringify(result)}\n`);
      console.log([task.id, kind, name, outcome, why].join(' | '));
      if (rest.length > 0) queue.push([task, rest]);
    }
  };
  await Promise.all(Array.from({ length: Number(values.jobs) }, work));
  project.remove();
}

mkdirSync(values.answers, { recursive: true });
await Promise.all(positionals.map(runSet));
report(results);
