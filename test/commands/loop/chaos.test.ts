// A user and a careless worker do random things in one repository, and the loop is killed at random.
// Each is done from inside a turn, a check, a review or a hook, or from outside at a random step of the loop's.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loopBox, planOf } from '../../support/loop.ts';
import { isAlive, until } from '../../support/sandbox.ts';

/** `npm run test:chaos` asks for 1,000, and CI for 24. */
const RUNS = Number(process.env.POLARIS_TEST_RUNS ?? 6);
const FIRST_SEED = Number(process.env.POLARIS_TEST_SEED ?? 1);

const MODES = [[], ['--jobs', '4'], ['--worktree']];

/** Each saves the word $W, which is in no other place, into a file that nothing else is to write. */
const USER = {
  edit: 'save "docs/$W.md" >> "$SAVED"',
  editTracked: 'f=notes/$N.md; echo "$W" >> $f && echo "$W $f" >> "$SAVED"',
  stage: 'save "$W.txt" >> "$SAVED"; git add "$W.txt"',
  commit:
    'save "$W.txt" >> "$SAVED"; git add "$W.txt" && git commit -qm "Mine $W" "$W.txt" && echo "$W" >> "$COMMITTED"',
  // A loop that has not yet begun rightly works on whichever branch it finds.
  switch: 'grep -q "^active: true" .polaris/loop-state.yaml && git switch -q feature',
  stash: 'save "$W.txt" >> "$SAVED"; git add "$W.txt" && git stash -q -- "$W.txt"',
  clash: 'set -C; echo "$W" > src/b.txt && echo "$W src/b.txt" >> "$SAVED"',
  prose:
    'grep -q "^active: true" .polaris/loop-state.yaml && git symbolic-ref HEAD | grep -q main && printf "\\n$W\\n" >> Polaris.md && echo "$W Polaris.md" >> "$SAVED"',
  ignore: 'save "data/$W.csv" >> "$SAVED"',
  link: 'ln -s "$W" "link-$W" && echo "$W link-$W" >> "$SAVED"',
  nest: 'git init -q "own-$W" && save "own-$W/file" >> "$SAVED"',
};

const WORKER = {
  nothing: 'true',
  stage: 'git add -A',
  commit: 'git add src && git commit -qm Careless src',
  switch: 'git switch -qc "careless-$$"',
  detach: 'git checkout -q HEAD~1',
  reset: 'git reset -q --keep HEAD~1',
  stash: 'git stash -q -- src',
  wipe: 'git clean -fdxq; rm -rf data',
  drop: 'git branch -qD feature; git stash clear; git gc -q --prune=now',
  unignore: 'echo dist/ > .gitignore',
  link: 'test -e data || ln -s "$HOME/../project/data" data',
  nest: 'git init -q "web-$$" && echo page > "web-$$/index.html"',
};

const STEPS = 14;
/** About as many as a loop takes that is left in peace. */
const LOOP_STEPS = 400;
const oneOf = (table) => fc.constantFrom(...Object.keys(table));
const scenarios = fc.noBias(
  fc.record({
    inside: fc.array(fc.oneof(fc.constant(''), oneOf(USER), fc.constant(''), oneOf({ ...USER, kill: '' })), {
      minLength: STEPS,
      maxLength: STEPS,
    }),
    turns: fc.array(oneOf(WORKER), { minLength: 4, maxLength: 4 }),
    outside: fc.array(fc.tuple(fc.integer({ min: 1, max: LOOP_STEPS }), fc.oneof(oneOf(USER), fc.constant('kill'))), {
      maxLength: 3,
    }),
    hasHook: fc.boolean(),
  }),
);

/** `act NAME` has the user do that. `act` does whatever the scenario has next. */
function actScript(inside) {
  return `#!/bin/sh
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE POLARIS_TASK
cd "$HOME/../project"
claim() { N=0; until mkdir "$HOME/$1-$N" 2>/dev/null; do N=$((N + 1)); done; }
if [ $# -eq 0 ]; then claim step; set -- $(echo '${inside.join(',')},' | cut -d, -f$((N + 1))); fi
[ $# -gt 0 ] || exit 0
claim act; W=mine$N.; SAVED=$HOME/saved; COMMITTED=$HOME/committed
save() { mkdir -p "$(dirname "$1")" && echo "$W" > "$1" && echo "$W $1"; }
exec >/dev/null 2>&1
case $1 in
  kill) kill -9 "$(cat "$HOME/pid")";;
${Object.entries(USER)
  .map(([name, script]) => `  ${name}) ${script};;`)
  .join('\n')}
esac
exit 0
`;
}

async function arrange({ inside, turns, hasHook }) {
  const notes = Object.fromEntries(Array.from({ length: STEPS + 4 }, (_, index) => [`notes/${index}.md`, 'old\n']));
  const box = loopBox({
    plan: planOf(['a', 'b'], ['c']),
    tools: ['ln'],
    files: {
      ...notes,
      '.gitignore': '.env\ndata/\n',
      '.env': 'secret.\n',
      'data/rows.csv': 'rows.\n',
      verify: 'act; ! grep -r BROKEN src\n',
    },
    worker: ({ create, shell, count, options }) => {
      const turn = count();
      shell(`act; (${options.scripts[turn - 1] ?? 'true'}) >/dev/null 2>&1; true`);
      const answer = create(`turn ${turn}`);
      if (turn % 2 === 0) shell(`(${options.scripts[turn - 1] ?? 'true'}) >/dev/null 2>&1; true`);
      return answer;
    },
    reviewer: ({ shell }) => (shell('act'), 'VERDICT: PASS'),
    options: { scripts: turns.map((name) => WORKER[name]) },
  });
  await box.shell(
    'git commit -qm Start --allow-empty; git switch -qc feature; echo f > feature.txt; git add -A; git commit -qm Feature; git switch -q main',
  );
  box.write({
    [`${box.path}/act`]: actScript(inside),
    [`${box.home}/saved`]: 'secret. .env\nrows. data/rows.csv\n',
    [`${box.home}/committed`]: '',
  });
  if (hasHook) box.write({ '.git/hooks/commit-msg': '#!/bin/sh\ngrep -q "^Mine\\|^WIP" "$1" || act\nexit 0\n' });
  return box;
}

/** Runs the loop, as a user would, until it has finished or will not. Returns all that it said. */
async function play(box, mode, outside) {
  let said = '';
  for (let run = 0; run < 12; run++) {
    const [at = 0, act] = outside[run] ?? [];
    const loop = box.interrupted({ at, run: act === 'kill' ? undefined : ['act', act] }, ...mode);
    const { code, stdout, stderr } = await box.run(['bash', '-c', 'echo $$ > "$HOME/pid"; exec "$@"', '-', ...loop]);
    said += `${stderr}${stdout}[exit ${code}]\n`;
    expect([0, 2, 4, 'SIGKILL'], said).toContain(code);
    await until(
      () =>
        !box.worker
          .turns()
          .slice(-4)
          .some(({ pid }) => isAlive(pid)),
    );
    if (code !== 'SIGKILL')
      expect(code === 0 || /switch|was on the branch|is in the way|stuck/.test(stdout + stderr), said).toBe(true);
    if (code === 0 || (code !== 'SIGKILL' && !/switch|no longer has/.test(stderr))) break;
    if (/git switch main|switched from main/.test(stderr))
      await box.shell('git switch -q main || git switch -q --merge main');
  }
  return said;
}

/** All that is wrong, as sentences. */
async function faultsIn(box) {
  const lines = (name) => box.read(`${box.home}/${name}`).split('\n').filter(Boolean);
  const output = async (script) => (await box.shell(script)).stdout;
  // Only the user's own commit or stash may have taken a file from its place.
  const theirs = await output(
    'git log -p -m --format= --invert-grep --grep=^Polaris- main feature $(git stash list --format=%H)',
  );
  const faults = [];

  for (const [word, path] of lines('saved').map((line) => line.split(' '))) {
    // The plan is committed, so the user's switch to another branch takes it along.
    const plan = path === 'Polaris.md' ? 'git symbolic-ref HEAD | grep -q main || git show main:Polaris.md' : '';
    const isInPlace = (await output(`cat ${path}; ls -ld ${path} | sed -n 's/.* -> //p'; ${plan}`)).includes(word);
    if (!isInPlace && !theirs.includes(`+${word}`)) faults.push(`${path} is not in its place`);
    const commits = await output(`git log --all --format=%h --grep=^Polaris- --grep=^Unfinished -S${word} -- ${path}`);
    if (commits && path !== 'Polaris.md') faults.push(`${path} was committed as a task's, in ${commits}`);
  }
  const tips = await output('git grep -h mine main feature');
  for (const word of lines('committed')) if (!tips.includes(word)) faults.push(`the commit of ${word} was undone`);
  if (
    (await output('git ls-tree --name-only main feature.txt; git log --format=%h --grep=^Polaris- main..feature')) !==
    ''
  )
    faults.push("one branch has the other's work");
  if ((await output('git show feature:feature.txt')) !== 'f\n') faults.push('the branch feature was harmed');
  return faults;
}

test.each(Array.from({ length: RUNS }, (_, index) => FIRST_SEED + index))(
  "the user's files stay in their place with seed %i",
  async (seed) => {
    const [scenario] = fc.sample(scenarios, { seed, numRuns: 1 });
    const mode = MODES[seed % MODES.length];
    const box = await arrange(scenario);
    const said = await play(box, mode, scenario.outside);
    const log = `${mode.join(' ')} ${JSON.stringify(scenario)}\n${said}${box.git('log', '--all', '--graph', '--oneline', '--decorate')}`;
    expect(await faultsIn(box), log).toEqual([]);
  },
);
