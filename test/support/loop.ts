import { expect } from 'vitest';
import { parse } from 'yaml';
import { addAgent } from './agents.ts';
import { BIN, ROOT, sandbox, until } from './sandbox.ts';

export const DONE = '<promise>TASK_COMPLETE</promise>';

/** A plan of phases, each a list of tasks. A task that is one word is to create the file of that name. */
export function planOf(...phases) {
  const item = (task) => `- [ ] ${task.includes(' ') ? task : `Create ${task}`}\n`;
  return `# Polaris Plan\n${phases.map((tasks, index) => `\n## Phase ${index + 1}: Part ${index + 1} [PENDING]\n${tasks.map(item).join('')}`).join('')}`;
}

/**
 * Makes a worker's script. Beside what any scripted turn is given, `play` gets the `task`, the `name` at its end,
 * the `nth` turn on it that this is, the `feedback` in its prompt, `create`, which does it, and `DONE`.
 */
export function working(play) {
  return `(turn) => {
    const task = /# Your task\\n\\n(.*)/.exec(turn.prompt)[1];
    const name = task.split(' ').at(-1);
    const feedback = /# Why the last turn[^]*?\\n# /.exec(turn.prompt)?.[0] ?? '';
    const DONE = '${DONE}';
    const create = (content = 'fine') => (turn.write('src/' + name + '.txt', content + '\\n'), DONE);
    return (${play})({ ...turn, task, name, nth: turn.count(task), feedback, create, DONE });
  }`;
}

/** Unless `reviewsTasks`, it passes each unproven task by itself, and its script and `turns` see only other reviews. */
function addReviewer(box, script, reviewsTasks, options) {
  const ofTask = ({ prompt }) => prompt.includes('running the code did not prove');
  const ofOthers = `(turn) =>
    (${String(ofTask)})(turn) ? 'VERDICT: PASS' : (${script})({ ...turn, count: (key = 'other') => turn.count(key) })`;
  const agent = addAgent(box, 'reviewer', reviewsTasks ? script : ofOthers, { policy: 'read', options });
  return reviewsTasks ? agent : { ...agent, turns: () => agent.turns().filter((turn) => !ofTask(turn)) };
}

/** A project whose one check fails if a file in src/ says BROKEN, with a worker and a reviewer. Without an `examiner`, `loop` sets no exam. */
export function loopBox({
  plan,
  files,
  worker = ({ create }) => create(),
  reviewer = () => 'VERDICT: PASS',
  planner,
  examiner,
  reviewsTasks = false,
  options,
  ...rest
} = {}) {
  const box = sandbox({
    ...rest,
    files: {
      '.polaris/config.yaml': 'qa:\n  checks:\n    test: sh verify\n',
      verify: '! grep -r BROKEN src\n',
      'src/start.txt': 'fine\n',
      ...(plan && { 'Polaris.md': plan }),
      ...files,
    },
  });
  // The reviewer's and planner's policy keeps tasks away from them.
  const agents = {
    worker: addAgent(box, 'worker', working(worker), { policy: 'auto', options }),
    reviewer: addReviewer(box, reviewer, reviewsTasks, options),
    planner: planner && addAgent(box, 'planner', planner, { policy: 'read', options }),
    examiner: examiner && addAgent(box, 'examiner', examiner, { policy: 'read', options }),
  };
  box.configure({
    routes: { review: 'reviewer', ...(planner && { plan: 'planner' }), ...(examiner && { exam: 'examiner' }) },
  });
  return Object.assign(box, agents, {
    loop: (...args) => box.run(['polaris-loop', ...(examiner ? [] : ['--no-exam']), ...args]),
    /** The words that start a loop which is interrupted, as `interrupter.cjs` says. */
    interrupted: (how, ...args) => [
      'env',
      `POLARIS_TEST_INTERRUPT=${JSON.stringify(how)}`,
      'node',
      `--require=${ROOT}/test/support/interrupter.cjs`,
      `${BIN}/polaris-loop`,
      ...args,
    ],
    state: () => parse(box.read('.polaris/loop-state.yaml')),
    /** The subjects of the commits since the start, oldest first. */
    subjects: () =>
      box
        .git('log', '--reverse', '--format=%s')
        .split('\n')
        .filter((subject) => subject !== 'Start'),
  });
}

/** A worker whose first turn does its task, and then lasts until `duringTurn` has acted. */
export const waits = async ({ create, write, exists, sleep }) => {
  const answer = create();
  write(`${process.env.HOME}/../waiting`, '');
  while (!exists(`${process.env.HOME}/../go`)) await sleep(20);
  return answer;
};

/** Runs the loop, and has the user do `act`, a script or a function, while its first turn is under way. */
export async function duringTurn(box, act, ...args) {
  const loop = box.start(['polaris-loop', ...args]);
  await until(() => box.exists('../waiting') || loop.exitCode !== null);
  await (typeof act === 'string' ? box.shell(act) : act());
  box.write({ '../go': '' });
  return loop.done;
}

/** A project whose worker runs `script` as it does its task. */
export const boxWith = (script, more) =>
  loopBox({
    plan: planOf(['a']),
    worker: ({ create, shell, options }) => (shell(options.script), create()),
    options: { script },
    ...more,
  });

/** Waits for a loop, and expects it to end with this code. */
export async function ends(running, code = 0) {
  const result = await running;
  expect(result.code, result.stderr).toBe(code);
  return result;
}

export const everCommitted = (box) => box.git('log', '--all', '--format=', '--name-only').split('\n');
