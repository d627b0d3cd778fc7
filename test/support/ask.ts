import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { addAgent } from './agents.ts';
import { sandbox } from './sandbox.ts';

/** A project with one scripted agent, `mine`. `files`, `git` and `tools` are the sandbox's; other keys are the agent's. */
export function askBox(turn = () => 'Hello.', { files, git, tools, ...settings } = {}) {
  const box = sandbox({ files, git, tools });
  return Object.assign(box, {
    agent: addAgent(box, 'mine', turn, settings),
    ask: (args, options) => box.run(['polaris-ask', ...args], options),
    /** The recorded calls, oldest first. */
    calls() {
      const history = new Sqlite(join(box.dir, '.polaris/history.db'), { readonly: true });
      const calls = history.prepare('SELECT * FROM calls ORDER BY id').all();
      history.close();
      return calls;
    },
  });
}

/** Makes a turn's script. Beside what any turn is given, `play` gets `permit`, which asks and gives the option chosen. */
export function asking(play) {
  return `(turn) => {
    const choices = [
      { optionId: 'switch_to_auto', name: 'Allow, and stop asking', kind: 'allow_once' },
      { optionId: 'always', name: 'Always', kind: 'allow_always' },
      { optionId: 'once', name: 'Allow', kind: 'allow_once' },
      { optionId: 'reject', name: 'Reject', kind: 'reject_once' },
    ];
    const permit = async (kind, path) => {
      const toolCall = { toolCallId: crypto.randomUUID(), title: 'Do ' + kind, kind, locations: path ? [{ path }] : [] };
      return (await turn.request('session/request_permission', { toolCall, options: choices })).outcome.optionId;
    };
    const attempt = (method, params) => turn.request(method, params).then((reply) => reply?.content ?? 'done', () => 'refused');
    const put = (path) => attempt('fs/write_text_file', { path, content: 'new' });
    const get = (path, range) => attempt('fs/read_text_file', { path, ...range });
    return (${play})({ ...turn, permit, put, get });
  }`;
}
