import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import which from 'which';
import { compare, median, time } from './timing.js';

export const LOOP = ['polaris-loop', '--policy', 'auto', '--no-exam', '--max-iterations', '1000'];

/** A repository with one check, and a plan of tasks that each make a file. Unless they are proven, each is reviewed. */
export function planned(lab, origin, tasks, { phases = 1, test = 'true', isProven = false } = {}) {
  const task = (name) =>
    isProven
      ? `- [ ] Describe the request headers in ${name}.txt\n  - check: \`test -f ${name}.txt\``
      : `- [ ] Parse the request headers in ${name}.ts`;
  const phase = (number) => [
    `## Phase ${number}: Part`,
    ...Array.from({ length: tasks }, (_, index) => task(`made-${number}-${index}`)),
  ];
  return lab.project(origin, {
    '.polaris/config.yaml': JSON.stringify({ qa: { checks: { test } } }),
    'Polaris.md': `${Array.from({ length: phases }, (_, index) => phase(index + 1).join('\n')).join('\n\n')}\n`,
  });
}

/** What five more tasks add to a run. That still holds the start of each agent's process and of the check's shell. */
export function iteration(lab) {
  lab.configure();
  const perTask = (policy, isProven) => () => {
    const [few, many] = [1, 6].map((tasks) => {
      const folder = planned(lab, lab.repo, tasks, { isProven });
      lab.run(['polaris-index'], folder);
      return time(() => lab.run(LOOP.with(2, policy), folder));
    });
    return (many - few) / 5;
  };
  const times = compare(lab, 'One iteration of the loop, with an agent that answers at once', 3, {
    proven: perTask('auto', true),
    reviewed: perTask('auto', false),
    sandboxed: perTask('sandbox', true),
  });
  console.log(`  the sandbox takes ${(times.sandboxed / times.proven).toFixed(2)} times as long`);
  console.log(`  a proven one starts git ${(gitStarts(lab, 6) - gitStarts(lab, 1)) / 5} times`);
}

function gitStarts(lab, tasks) {
  const folder = planned(lab, lab.repo, tasks, { isProven: true });
  const shims = mkdtempSync(join(lab.home, 'shims-'));
  const shim = `#!/bin/sh\necho "$*" >> "${shims}/starts"\nexec "${which.sync('git')}" "$@"\n`;
  writeFileSync(join(shims, 'git'), shim, { mode: 0o755 });
  lab.run(LOOP, folder, { PATH: `${shims}:${lab.env.PATH}` });
  return readFileSync(join(shims, 'starts'), 'utf8').split('\n').length;
}

/** A check that fails is run at the base too, which takes a workspace. `--repo` must have its node_modules. */
export function workspace(lab) {
  lab.configure();
  const dependencies = join(lab.repo, 'node_modules');
  let folder;
  const gate = (name) => {
    lab.run(['git', 'commit', '--allow-empty', '--all', '--message', name], folder);
    lab.write(folder, { 'README.md': name });
    return time(() => lab.run(['sh', '-c', 'polaris-qa --base HEAD --only checks || true'], folder, { RESULT: name }));
  };
  const times = compare(lab, 'A gate that needs a workspace', 3, {
    'plain copy'() {
      lab.run(['polaris-loop', '--clean']);
      folder = planned(lab, lab.repo, 1, { test: 'test $RESULT = none' });
      return time(() => lab.run(['cp', '-a', dependencies, folder]));
    },
    'without one': () => gate('none'),
    first: () => gate('first'),
    later: () => gate('later'),
  });
  for (const name of ['first', 'later'])
    console.log(
      `  the ${name} one adds ${((times[name] - times['without one']) / times['plain copy']).toFixed(2)} plain copies`,
    );
}

export function team(lab) {
  lab.configure(5000);
  const withJobs = (jobs) => () => {
    const folder = planned(lab, undefined, 8, { isProven: true });
    return time(() => lab.run([...LOOP, '--jobs', jobs], folder));
  };
  const times = compare(lab, 'Eight tasks with turns of 5 s', 1, {
    '--jobs 1': withJobs('1'),
    '--jobs 4': withJobs('4'),
  });
  console.log(`  ${(times['--jobs 1'] / times['--jobs 4']).toFixed(1)} times as fast`);
}

export async function memory(lab) {
  lab.configure();
  const [command, ...args] = LOOP;
  const options = {
    cwd: planned(lab, undefined, 25, { phases: 20, isProven: true }),
    env: lab.env,
    stdio: ['ignore', 'pipe', 'inherit'],
  };
  const loop = spawn(command, [...args, '--events'], options);
  const sizes = [];
  for await (const line of createInterface({ input: loop.stdout })) {
    if (JSON.parse(line).type === 'task_done')
      sizes.push(Number(lab.run(['ps', '-o', 'rss=', '-p', String(loop.pid)])));
  }
  console.log(`\nThe loop's resident memory over ${sizes.length} iterations (median of each 100)`);
  const hundreds = [0, 100, 200, 300, 400].map((from) => median(sizes.slice(from, from + 100)) / 1024);
  console.log(`  ${hundreds.map((size) => size.toFixed(0)).join(', ')} MB`);
}
