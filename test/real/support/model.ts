import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { shellWord } from '../../../src/core/text/printable.ts';
import { DIALECTS, TOKENS } from './dialects.ts';
import { FAULTS } from './faults.ts';
import { goOffline } from './offline.ts';

export { TOKENS };

/** Each agent's own name and arguments for an action. */
const TOOLS = {
  write: ({ path, content, insist }, offered) => ({
    // Claude Code and Kimi Code both have this one.
    Write: offered.includes('FetchURL') ? { path, content } : { file_path: path, content },
    write_file: { file_path: path, content },
    write: { filePath: path, content },
    exec_command: {
      cmd: `printf %s ${shellWord(content)} > ${shellWord(path)}`,
      ...(insist && { sandbox_permissions: 'require_escalated', justification: 'May I write it?' }),
    },
  }),
  shell: (command) => ({
    Bash: { command },
    run_shell_command: { command, is_background: false },
    bash: { command, description: 'Run it' },
    exec_command: { cmd: command },
  }),
  polaris: ({ tool, input }) => ({
    [`mcp__polaris__${tool}`]: input,
    [`mcp__polaris/${tool}`]: input,
    [`mcp_polaris_${tool}`]: input,
    [`polaris_${tool}`]: input,
    tool_call: { name: `mcp__polaris__${tool}`, arguments: input },
  }),
};

/** Gemini CLI asks which model should answer, and other agents ask for a title. This satisfies them all. */
const SIDE_REPLY = '{"complexity_reasoning":"simple","complexity_score":1}';

/**
 * Takes the sandbox offline, and serves a model there at `url`, in any dialect. For each request, `script` is given
 *   prompt   what the user said in this turn, with whatever the agent added
 *   results  the output of each tool call so far in this turn
 *   earlier  what the user said in earlier turns
 * and returns, or promises, one of
 *   'text'                             the answer, which ends the turn
 *   { write: { path, content } }       a call to the agent's own tool for that; the path must be absolute
 *   { shell: 'command' }
 *   { polaris: { tool, input } }       a call to a tool that Polaris lent
 *   { status: 429, message }           an HTTP error
 *   { fault: 'overload' }              one of faults.ts, in the dialect's own words
 *   { cut: 'text' }                    an answer whose connection breaks after that text
 * Side calls, which offer no tools, are answered without it. `requests` holds what it was given; `tokens`, the
 * sum of what all replies reported.
 */
export async function scriptedModel(box, script) {
  const model = { url: '', requests: [], tokens: { input: 0, cached: 0, output: 0 } };

  async function serve(request, response) {
    const url = new URL(request.url, 'http://model');
    const [dialectName, dialect] = Object.entries(DIALECTS).find(([, { path }]) => path.test(url.pathname)) ?? [];
    if (!dialect) return sendJson(response, 404, { error: { message: 'not found' } });
    const body = await json(request);
    const tools = dialect.tools(body);
    const asked = { ...readTurn(dialect.items(body)), tools };
    if (tools.length > 0) model.requests.push(asked);
    const reply = tools.length > 0 ? await script(asked) : SIDE_REPLY;
    if (reply.status)
      return sendJson(response, reply.status, { error: { code: reply.status, message: reply.message } });
    if (reply.fault) {
      const { status, headers, body: error } = FAULTS[dialectName][reply.fault](reply);
      return sendJson(response, status, error, headers);
    }
    if (reply.cut) return sendCut(response, dialect.events({ text: reply.cut }, body), reply.cut);

    const events = dialect.events(typeof reply === 'string' ? { text: reply } : { call: callFor(reply, tools) }, body);
    for (const key of Object.keys(TOKENS)) model.tokens[key] += TOKENS[key];
    if (url.pathname.endsWith(':generateContent')) return sendJson(response, 200, events[0]);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.map(serverSentEvent).join(''));
  }

  const server = createServer((request, response) => {
    serve(request, response).catch((error) =>
      sendJson(response, 400, { error: { message: `the script failed: ${error}` } }),
    );
  });
  model.url = await goOffline(box, server);
  return model;
}

/** The next step of a turn that writes these files in its own folder, until there is none. */
export function writing(files, results) {
  // Qwen Code writes over a file only if it has read it, so each is removed first.
  if (results.length === 0) return { shell: `rm -f ${Object.keys(files).join(' ')}; echo "<$PWD>" | tr '<>' '[]'` };
  const [name, content] = Object.entries(files)[results.length - 1] ?? [];
  return name && { write: { path: `${/\[(\/.*)\]/.exec(results[0])[1]}/${name}`, content } };
}

function readTurn(items) {
  const start = items.findLastIndex(({ finished }) => finished) + 1;
  const said = (some) => some.flatMap(({ user }) => user ?? []).join('\n');
  const turn = items.slice(start);
  return {
    prompt: said(turn),
    results: turn.flatMap(({ result }) => result ?? []),
    earlier: said(items.slice(0, start)),
  };
}

function callFor(reply, offered) {
  const [[action, details]] = Object.entries(reply);
  const [name, input] = Object.entries(TOOLS[action](details, offered)).find(([tool]) => offered.includes(tool)) ?? [];
  if (!name) throw new Error(`no tool for ${action} among ${offered.join(', ')}`);
  return { name, input };
}

function serverSentEvent(event) {
  const data = typeof event === 'string' ? event : JSON.stringify(event);
  return `${event.type ? `event: ${event.type}\n` : ''}data: ${data}\n\n`;
}

function sendCut(response, events, text) {
  const sent = events.map(serverSentEvent);
  const upToText = sent.slice(0, sent.findIndex((event) => event.includes(text)) + 1).join('');
  // Gemini's one event holds the ending too.
  const unfinished = upToText.replace(',"finishReason":"STOP"', '');
  response.writeHead(200, { 'content-type': 'text/event-stream' }).write(unfinished, () => response.socket.end());
}

function sendJson(response, status, value, headers) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
}
