// Runs model-labelled patches through the loop, with a reviewer that approves everything. See docs/evidence.md.
//
//   evidence-patches.js --repos 'DIR/{owner}/{name}' [--label bad] bench/evidence/patches/*.json
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openProject } from './evidence/project.js';
import { git } from './search/history.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { repos: { type: 'string' }, label: { type: 'string' } },
});
if (!values.repos) throw new Error("usage: evidence-patches.js --repos 'DIR/{owner}/{name}' [--label LABEL] SET.json…");

function levelOf(project, commit, { task, edits }) {
  git(project.folder, 'reset', '--quiet', '--hard', commit);
  git(project.folder, 'clean', '--quiet', '--force', '-d');
  writeFileSync(project.patchFile, JSON.stringify(edits));
  // The second task keeps the phase from being reviewed.
  writeFileSync(join(project.folder, 'Polaris.md'), `## Phase 1: Work\n- [ ] ${task}\n- [ ] Rest\n`);
  const events = project.polaris(
    'polaris-loop',
    '--policy',
    'auto',
    '--restart',
    '--no-exam',
    '--max-iterations',
    '1',
    '--events',
  );
  const [{ level, evidence } = {}] = events.at(-1).results;
  const failure = events.findLast(({ type }) => type === 'task_failed');
  if (!level && !failure) throw new Error(`the loop did not judge "${task}": ${events.at(-1).stop_reason}`);
  return level ? [level, evidence.reasons[0]?.message] : ['refuted', failure.reason];
}

const tally = {};
for (const set of positionals.map((file) => JSON.parse(readFileSync(file, 'utf8')))) {
  const project = openProject(set, values.repos);
  for (const patch of set.patches.filter(({ label }) => label === (values.label ?? label))) {
    const [level, why = ''] = levelOf(project, set.commit, patch);
    (tally[patch.label] ??= { proven: 0, reviewed: 0, refuted: 0 })[level]++;
    console.log([set.repo, patch.label, patch.name, level, why].join(' | '));
  }
  project.remove();
}
console.table(tally);
