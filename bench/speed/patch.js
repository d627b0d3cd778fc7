import { LOOP, planned } from './loop.js';
import { median } from './timing.js';

const ROUNDS = 5;
const ASK = ['polaris-ask', 'scripted', '--policy', 'auto', 'Hello'];

/** In CPU time, children included, with warm workspaces. */
export function patch(lab) {
  lab.configure();
  const folder = planned(lab, lab.repo, 2);
  lab.run(['polaris-index'], folder);
  const cpu = (command) => {
    // Exit 4 is the loop's, which stops where its second task would begin.
    const script = '"$@" > /dev/null || test $? = 4; times';
    const [, children] = lab.run(['bash', '-ec', script, '-', ...command], folder).split('\n');
    return [...children.matchAll(/(\d+)m([\d.]+)s/g)].reduce((sum, [, m, s]) => sum + m * 60 + Number(s), 0);
  };
  const ratio = (one, other) => {
    const [, ...rounds] = Array.from({ length: ROUNDS + 1 }, () => [cpu(one), cpu(other)]);
    const [first, second] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
    return `${(first / second).toFixed(2)} times (${first.toFixed(2)} s and ${second.toFixed(2)} s of CPU)`;
  };
  const task = ['polaris-task', '--policy', 'auto', '--no-exam', 'Parse the request headers in made.ts'];
  const loop = [...LOOP.with(-1, '1'), '--restart', '--worktree'];
  console.log(`polaris-task, against a loop's start and one iteration: ${ratio(task, loop)}`);
  console.log(`polaris-ask --patch, against a plain one: ${ratio([...ASK, '--patch'], ASK)}`);
}
