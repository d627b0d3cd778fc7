import { addAgent } from './agents.ts';
import { loopBox, working } from './loop.ts';

/** Text that would do harm in a page or a terminal that did not keep it as text. */
export const MARKUP = `<img src=x onerror="document.title='hacked'"><script>document.title='hacked'</script>`;

const plan = (extra) => `# Polaris Plan

## Phase 1: Schema [PENDING]
- [ ] Add the table of users and its migration
  - check: \`test -e src/migration.txt\`
- [ ] Hash and compare passwords ${extra} in constant time

## Phase 2: Auth flow [PENDING]
- [ ] Exchange the authorization code for a token
- [ ] Rotate refresh tokens, and revoke the whole family when an old one shows a replay
- [ ] Translate the sign-in page: ログイン画面のエラーメッセージを日本語に翻訳する 🔑 Login.tsx

## Phase 3: Dashboard [PENDING]
- [ ] List the active sessions in Sessions.tsx
- [ ] Add a button that signs out everywhere
`;

const worker = working(async ({ name, feedback, say, update, create, options, exists, sleep }) => {
  const tool = (toolCallId, kind, title) =>
    update({ sessionUpdate: 'tool_call', toolCallId, kind, title, status: 'completed' });
  say(`I'll look at how the project handles ${name} first. ${options.extra}\n`);
  tool('1', 'other', 'mcp__polaris__search_code');
  tool('2', 'edit', `Edit src/${name}.txt`);
  say('The change is made. Running the tests now.\n');
  while (options.pauseAt.includes(name) && !exists(`${process.env.HOME}/go`)) await sleep(50);
  await sleep(options.pace * (1 + (name.length % 4)));
  if (name === 'migration') say('NOTE: Migrations run in file order, so give each a timestamp.\n');
  say(create(name === 'token' && !feedback ? 'BROKEN' : 'fine'));
  const [inputTokens, outputTokens] = [14_000 + 3100 * name.length, 900 + 410 * name.length];
  update({ sessionUpdate: 'usage_update', used: 1, size: 2, cost: { amount: inputTokens / 2e5, currency: 'USD' } });
  return { usage: { inputTokens, outputTokens, totalTokens: inputTokens + outputTokens } };
});

async function reviewer({ say, count, options, update, sleep }) {
  await sleep(options.pace * 3);
  const finding = `FINDING: src/time.txt:1: An unknown user is refused sooner ${options.extra} than a wrong password`;
  say(count() === 1 ? `${finding}\nVERDICT: FAIL` : 'I could not break it.\nVERDICT: PASS');
  update({ sessionUpdate: 'usage_update', used: 1, size: 2, cost: { amount: 0.21, currency: 'USD' } });
  return { usage: { inputTokens: 52_300, outputTokens: 2100, totalTokens: 54_400 } };
}

/**
 * A project for a loop with some of everything: two workers, a failed check, a finding and a note.
 * `extra` goes into a task, the finding and the answers. A worker waits for `go()` at the tasks that end in `pauseAt`.
 */
export function shopBox({ extra = '', pauseAt = [], pace = 0, tools = [] } = {}) {
  const options = { extra, pauseAt, pace };
  const config = 'qa:\n  checks:\n    test: sh verify\nownership: { "*.tsx": designer, "*.txt": worker }\n';
  const box = loopBox({ plan: plan(extra), files: { '.polaris/config.yaml': config }, reviewer, options, tools });
  for (const name of ['worker', 'designer']) addAgent(box, name, worker, { policy: 'auto', options });
  return Object.assign(box, { go: () => box.write({ [`${box.home}/go`]: '' }) });
}
