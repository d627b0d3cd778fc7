import { resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';

/** Starts polaris-mcp in the sandbox under the SDK's client. `call` gives a tool's `{ text, isError }`. */
export async function connect(box, args = [], { cwd = '.', env = {}, name = 'test-client', capabilities = {} } = {}) {
  const client = new Client({ name, version: '1.0.0' }, { capabilities });
  const server = { command: 'polaris-mcp', args, cwd: resolve(box.dir, cwd), env: { ...box.env, ...env } };
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport(server));
  return Object.assign(client, {
    async call(tool, input = {}, options = {}) {
      const result = await client.callTool({ name: tool, arguments: input }, undefined, {
        timeout: 240_000,
        ...options,
      });
      return { text: result.content[0].text, isError: result.isError };
    },
    toolNames: async () => (await client.listTools()).tools.map((tool) => tool.name),
  });
}

/** What a client sends to open a session and call one tool. The call's id is 2. */
export function requestsFor(name, input) {
  const clientInfo = { name: 'script', version: '1' };
  return [
    { id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/call', params: { name, arguments: input } },
  ]
    .map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
    .join('');
}

/** Makes a scripted agent's turn, in which `play` also gets `callTool(server, name, input)` for a result's text. */
export function usingMcp(play) {
  const sdk = (path) =>
    JSON.stringify(resolve(import.meta.dirname, '../../node_modules/@modelcontextprotocol/sdk/dist/esm', path));
  return `async (turn) => {
    const { Client } = await import(${sdk('client/index.js')});
    const { StdioClientTransport } = await import(${sdk('client/stdio.js')});
    async function callTool({ command, args, env }, name, input) {
      const variables = env ? Object.fromEntries(env.map((each) => [each.name, each.value])) : process.env;
      const client = new Client({ name: 'scripted', version: '1' });
      await client.connect(new StdioClientTransport({ command, args, env: variables, cwd: turn.cwd }));
      const result = await client.callTool({ name, arguments: input }, undefined, { timeout: 240000 });
      await client.close();
      return result.content[0].text;
    }
    return (${play})({ ...turn, callTool });
  }`;
}

export const SHOP = {
  'src/cart.py': `from tax import with_tax

class Cart:
    def total(self):
        net = sum(self.prices)
        return with_tax(net)
`,
  'src/tax.py': 'def with_tax(amount):\n    return amount * 1.2\n',
  'web/refund.js': 'export function refundOrder(order) {\n  return order.paid;\n}\n',
};
