import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { connect, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import { hostDenial } from './denial.ts';
import { isListed } from './hosts.ts';

export interface Gateway {
  /** On loopback, if it was given no path. */
  port: number | undefined;
  close(): void;
}

/** An HTTP proxy, which is a sandbox's only way out. It listens on a Unix socket, or else on any free port. */
export async function openGateway(
  path: string | undefined,
  hosts: readonly string[],
  onRefusal: (message: string) => void,
): Promise<Gateway> {
  const sockets = new Set<Duplex>();
  const refusalOf = (url: URL | null, port: string) => {
    if (url && isListed(hosts, url.hostname, port)) return undefined;
    onRefusal(hostDenial(url?.hostname ?? ''));
    return `${hostDenial(url?.hostname ?? '')}\n`;
  };
  const server = createServer((request, response) => {
    const url = URL.parse(request.url ?? '');
    const refusal = refusalOf(url?.protocol === 'http:' ? url : null, url?.port || '80');
    if (refusal || !url) return void response.writeHead(403).end(refusal);
    const upstream = getProxyForUrl(url.href);
    const options = {
      method: request.method,
      headers: { ...request.headers, host: url.host },
      agent: upstream ? new HttpsProxyAgent(upstream) : false,
    };
    const onward = httpRequest(url, options, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.rawHeaders)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
    response.on('close', () => onward.destroy());
  });
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  server.on('connect', (request, client, head) => {
    const url = URL.parse(`tcp://${request.url?.toLowerCase()}`);
    const refusal = refusalOf(url?.port ? url : null, url?.port ?? '');
    client.on('error', () => client.destroy());
    if (refusal || !url) return void client.end(`HTTP/1.1 403 Forbidden\r\n\r\n${refusal}`);
    tunnel(url, (far) => {
      client.on('close', () => far.destroy()).write('HTTP/1.1 200 OK\r\n\r\n');
      far.on('error', () => client.destroy()).write(head);
      far.pipe(client).pipe(far);
    }).on('error', () => client.destroy());
  });
  await once(server.listen(path ? { path } : { host: '127.0.0.1', port: 0 }), 'listening');
  const address = server.address();
  return {
    port: typeof address === 'string' ? undefined : address?.port,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** It goes through the user's own proxy, if there is one. */
function tunnel({ hostname, port, host }: URL, use: (far: Socket) => void): NodeJS.EventEmitter {
  const upstream = URL.parse(/^(?:localhost|127\.)/.test(hostname) ? '' : getProxyForUrl(`https://${host}`));
  if (!upstream) {
    const far: Socket = connect(Number(port), hostname, () => use(far));
    return far;
  }
  const user = Buffer.from(decodeURIComponent(`${upstream.username}:${upstream.password}`)).toString('base64');
  const headers = upstream.username ? { 'proxy-authorization': `Basic ${user}` } : {};
  const request = httpRequest({ host: upstream.hostname, port: upstream.port, method: 'CONNECT', path: host, headers });
  return request
    .on('connect', ({ statusCode }, far) => (statusCode === 200 ? use(far) : request.emit('error', far.destroy())))
    .end();
}
