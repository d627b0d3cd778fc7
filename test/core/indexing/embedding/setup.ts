import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { openEmbedder } from '../../../../src/core/indexing/embedding/embedder.ts';
import { openContext } from '../../../../src/core/context.ts';
import { sandbox } from '../../../support/sandbox.ts';

/** A sandbox that is also this process's home, so that the core can be called directly. */
export function home(config, env = {}) {
  const box = sandbox({ git: false, config });
  const variables = {
    POLARIS_CONFIG: box.configFile,
    HOME: box.home,
    XDG_CACHE_HOME: '',
    XDG_STATE_HOME: '',
    HF_HUB_OFFLINE: '',
    ...env,
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const events = [];
  const run = { signal: new AbortController().signal, onEvent: (event) => events.push(event) };
  return {
    ...box,
    events,
    run,
    cache: join(box.home, '.cache/polaris'),
    context: () => openContext(box.dir),
    open: async () => openEmbedder(await openContext(box.dir), run),
  };
}

/** A server on loopback. `answer` gives `{ status, headers, body }`, or nothing to leave the request hanging. */
export async function serve(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const request = { url: incoming.url, headers: incoming.headers, body: JSON.parse((await text(incoming)) || '{}') };
    requests.push(request);
    const reply = answer(request, requests.length);
    if (!reply) return;
    const { status = 200, headers, body = '' } = reply;
    response
      .writeHead(status, headers)
      .end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
