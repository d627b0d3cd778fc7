import { once } from 'node:events';
import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { MODEL } from './messages-api.ts';
import { sandbox, until } from './sandbox.ts';

export const QUESTION = { model: MODEL, stream: true, messages: [{ role: 'user', content: 'A private prompt' }] };

/** A sandbox in which ANTHROPIC_BASE_URL is always `api`'s, so that no test can reach the default address. */
export function proxyBox(api, options = {}) {
  const box = sandbox(options);
  box.env.ANTHROPIC_BASE_URL = api.url;
  return Object.assign(box, {
    usage: async (...args) => JSON.parse((await box.run(['polaris-usage', '--json', ...args])).stdout),

    /** Starts the proxy around a command that only waits, so that the test itself can be the client. */
    async proxy(flags = [], env = {}) {
      const script = 'echo "$ANTHROPIC_BASE_URL"; until test -e "$0"; do sleep 0.05; done; rm "$0"';
      const stop = `${box.base}/stop`;
      const child = box.start(['polaris-proxy', ...flags, '--', 'sh', '-c', script, stop], { env });
      const url = (await until(() => child.output.stdout)).trim();
      const open = ({ path = '/v1/messages?beta=true', method = 'POST', headers, body = QUESTION } = {}) =>
        request(url, { path, method, headers }).end(typeof body === 'string' ? body : JSON.stringify(body));
      return {
        url,
        open,
        async send(options) {
          const [reply] = await once(open(options), 'response');
          return { status: reply.statusCode, headers: reply.headers, body: await buffer(reply) };
        },
        finish() {
          box.write({ [stop]: '' });
          return child.done;
        },
      };
    },
  });
}
