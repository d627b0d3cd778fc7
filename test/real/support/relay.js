// Runs inside a network namespace and keeps it alive. It passes a loopback port on to a Unix socket outside.
// Usage: node relay.js SOCKET. It prints the port, and ends when its input closes.
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

const server = createServer((inside) => {
  pipeline(inside, connect(process.argv[2]), inside, () => inside.destroy());
});
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
process.stdin.resume().on('end', () => process.exit());
