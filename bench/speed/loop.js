import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { compare, median, time } from './timing.js';

const LOOP = ['polaris-loop', '--policy', 'auto', '--max-iterations', '1000'];

/** A repository whose one check passes at once, with a plan of tasks that each make a file. */
function planned(lab, origin, tasks, phases = 1) {
  const phase = (number) => [
    `## Phase ${number}: Part`,
    ...Array.from({ length: tasks }, (_, task) => `- [ ] Parse the request headers in made-${number}-${task}.ts`),
  ];
  return lab.project(origin, {
    '.polaris/config.yaml': 'qa: { checks: { test: "true" } }\n',
    'Polaris.md': `${Array.from({ length: phases }, (_, index) => phase(index + 1).join('\n')).join('\n\n')}\n`,
  });
}

/** What ten more tasks add to a run. That still holds the start of the agent's process and of the check's shell. */
export function iteration(lab) {
  lab.configure();
  function run(tasks) {
    const folder = planned(lab, lab.repo, tasks);
    lab.run(['polaris-index'], folder);
    return time(() => lab.run(LOOP, folder));
  }
  compare(lab, 'One iteration of the loop, with an agent that answers at once', 3, {
    polaris: () => (run(12) - run(2)) / 10,
  });
}

export function team(lab) {
  lab.configure(5000);
  const withJobs = (jobs) => () => {
    const folder = planned(lab, undefined, 8);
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
  const options = { cwd: planned(lab, undefined, 25, 20), env: lab.env, stdio: ['ignore', 'pipe', 'inherit'] };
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
