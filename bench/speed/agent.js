// The least that an ACP agent can be. It passes a review, does a task by writing one file, and answers all else at once.
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));

async function answer(prompt) {
  const file = /^# Your task\n\n.* (\S+)\n/.exec(prompt)?.[1];
  if (!file) return 'VERDICT: PASS';
  await sleep(Number(process.argv[2]));
  writeFileSync(file, `export const made = '${file}';\n`);
  return '<promise>TASK_COMPLETE</promise>';
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (method === 'session/prompt') {
    const content = { type: 'text', text: await answer(params.prompt[0].text) };
    send({
      method: 'session/update',
      params: { sessionId: 'one', update: { sessionUpdate: 'agent_message_chunk', content } },
    });
  }
  const results = { initialize: { protocolVersion: 1, agentCapabilities: {} }, 'session/new': { sessionId: 'one' } };
  if (id !== undefined) send({ id, result: results[method] ?? { stopReason: 'end_turn' } });
}
