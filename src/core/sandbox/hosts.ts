// What the entries of `sandbox.hosts` mean.
const local = (name: string) => (name === 'localhost' ? '127.0.0.1' : name);

/** Whether `hosts` has this host, with this port or with none. */
export function isListed(hosts: readonly string[], hostname: string, port: string): boolean {
  return hosts.some((entry) => {
    const [name = '', own = port] = entry.toLowerCase().split(':');
    return own === port && (name.startsWith('*.') ? hostname.endsWith(name.slice(1)) : local(name) === local(hostname));
  });
}

/** The ports of this machine that are listed by number. */
export function localPorts(hosts: readonly string[]): number[] {
  const ports = hosts.flatMap((host) => /^(?:localhost|127\.0\.0\.1):(\d+)$/i.exec(host)?.[1] ?? []);
  return [...new Set(ports.map(Number))];
}

export function listsAllLocalPorts(hosts: readonly string[]): boolean {
  return hosts.some((host) => local(host.toLowerCase()) === '127.0.0.1');
}
