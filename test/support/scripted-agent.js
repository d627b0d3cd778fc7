// An ACP agent whose turns a test scripts. It speaks JSON-RPC by hand, so that it can also misbehave.
// Usage: node scripted-agent.js SCRIPT, where SCRIPT exports `default` (a turn), `options`, and `overrides` of methods.
import { execFileSync } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const scriptFile = process.argv[2];
const { default: playTurn, options = {}, overrides = {} } = await import(scriptFile);

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const pending = new Map();
const sessions = new Map();
let cancel = () => {};

function request(method, params) {
  const id = randomUUID();
  send({ id, method, params });
  return new Promise((settle, fail) => pending.set(id, { settle, fail }));
}

function turnOf({ sessionId, prompt: blocks }) {
  const { cwd, mcpServers } = sessions.get(sessionId);
  const prompt = blocks.map((block) => block.text ?? '').join('\n');
  const update = (update) => send({ method: 'session/update', params: { sessionId, update } });
  fs.appendFileSync(`${scriptFile}.turns`, `${JSON.stringify({ prompt, cwd, pid: process.pid })}\n`);
  return {
    prompt,
    cwd,
    mcpServers,
    options,
    fs,
    sleep,
    update,
    cancelled: new Promise((settle) => (cancel = settle)),
    request: (method, params) => request(method, { sessionId, ...params }),
    say: (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } }),
    exists: (path) => fs.existsSync(resolve(cwd, path)),
    read: (path) => fs.readFileSync(resolve(cwd, path), 'utf8'),
    /** Writes without asking, as most real agents do by default. */
    write(path, content) {
      fs.mkdirSync(dirname(resolve(cwd, path)), { recursive: true });
      fs.writeFileSync(resolve(cwd, path), content);
    },
    shell: (script) => execFileSync('sh', ['-c', script], { cwd, encoding: 'utf8' }),
    /** How many times this was called with `key`, over all of the agent's processes. */
    count(key = '') {
      const file = `${scriptFile}.count-${createHash('sha256').update(String(key)).digest('hex')}`;
      fs.appendFileSync(file, '.');
      return fs.statSync(file).size;
    },
  };
}

const methods = {
  initialize: () => ({ protocolVersion: 1, agentInfo: { name: 'scripted', version: '1.0.0' }, agentCapabilities: {} }),
  'session/new'(params) {
    const sessionId = randomUUID();
    sessions.set(sessionId, params);
    return { sessionId };
  },
  'session/cancel': () => cancel(),
  /** A turn returns its last words, or fields of the reply. What it throws becomes a JSON-RPC error. */
  async 'session/prompt'(params) {
    const turn = turnOf(params);
    const result = await playTurn(turn);
    if (typeof result !== 'string') return { stopReason: 'end_turn', ...result };
    turn.say(result);
    return { stopReason: 'end_turn' };
  },
};

async function handle({ id, method, params, result, error }) {
  if (!method) return error ? pending.get(id).fail(error) : pending.get(id).settle(result);
  fs.appendFileSync(`${scriptFile}.requests`, `${JSON.stringify({ method, params })}\n`);
  if (params?.sessionId && params.cwd) sessions.set(params.sessionId, params);
  try {
    const usual = () => methods[method](params);
    if (!overrides[method] && !methods[method]) throw { code: -32601, message: 'Method not found' };
    const reply = await (overrides[method] ?? usual)({ params, usual, send, sleep, fs, options });
    if (id !== undefined) send({ id, result: reply });
  } catch ({ code, message, data }) {
    send({ id, error: { code: Number.isInteger(code) ? code : -32603, message, data } });
  }
}

createInterface({ input: process.stdin }).on('line', (line) => void handle(JSON.parse(line)));
