import { once } from 'node:events';
import { createServer } from 'node:http';
import { errorMessage } from '../errors.ts';
import type { Context } from '../context.ts';
import { LOOPBACK } from './addresses.ts';
import { type ProxiedRequest, forward, refuse } from './forward.ts';
import { type Measurement, relayMessage } from './message.ts';

/** The one endpoint that runs a model. Others, such as counting tokens, are free and are only passed on. */
const MESSAGES = /^[^?]*\/v1\/messages\/?(\?|$)/;

export interface ServerOptions {
  upstream: URL;
  /** Whose cache to replay from, if any. */
  cache: Context | undefined;
  onCall(call: Measurement, latencyMs: number): Promise<void>;
  /** A call could not be cached or recorded. */
  onTrouble(error: unknown): void;
}

export interface ProxyServer {
  port: number;
  /** Hangs up on what is still under way, waits until that is recorded, and says how many requests came. */
  close(): Promise<number>;
}

export async function startServer(options: ServerOptions): Promise<ProxyServer> {
  const underWay = new Set<Promise<void>>();
  let requests = 0;
  // Only the command and the API decide how long a request may take or a connection may idle.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 }, (request, response) => {
    requests++;
    const hangUp = new AbortController();
    response.once('close', () => hangUp.abort());
    const served = serve({ upstream: options.upstream, request, response, signal: hangUp.signal }, options);
    underWay.add(served);
    void served.then(() => underWay.delete(served));
  });
  await once(server.listen(0, LOOPBACK), 'listening');
  const address = server.address();
  if (!address || typeof address === 'string') throw new TypeError('a TCP server has no port');

  return {
    port: address.port,
    async close() {
      server.close().closeAllConnections();
      await Promise.all(underWay);
      return requests;
    },
  };
}

/** The response ends only once the call is recorded, so whoever has had a whole stream can count on the record. */
async function serve(exchange: ProxiedRequest, options: ServerOptions): Promise<void> {
  const { request, response } = exchange;
  const started = performance.now();
  try {
    if (!request.url?.startsWith('/')) refuse(response, 400, 'this is a base address for the API, not an HTTP proxy');
    else if (request.method !== 'POST' || !MESSAGES.test(request.url)) await forward(exchange);
    else await options.onCall(await relayMessage(exchange, options.cache), performance.now() - started);
  } catch (error) {
    // A request that the command never finished sending reached no model.
    if (!request.complete) return;
    options.onTrouble(error);
    if (!response.headersSent) refuse(response, 500, errorMessage(error));
  } finally {
    response.end();
  }
}
