import { isMac } from './platform.ts';

const READ_ONLY = /read-only file system|\bEROFS\b/i;
/** Seatbelt's error has other causes too, so it counts only beside an address or a path. */
const NOT_PERMITTED = /operation not permitted|\bEPERM\b/i;
const ADDRESS = /\b(?:connect|dial)\b.*?\b((?:\d+\.){3}\d+:\d+)/;
const PATH = /(?<![\w:/.])(?:\/|\.\w)[\w.@+~/-]*[\w/]/g;
const HOST_DENIAL = /the sandbox refused a connection to \S+ To allow it, [^\n]*config\./;
const SUBJECT = /refused a (write|connection) to (\S+?)(?::\d+)?\. /;
/** What a program or an agent says of each kind, when it does not name the path or the host. */
const SYMPTOMS: Record<string, RegExp> = {
  write: /read-only|\bEROFS\b|not permitted|\bEPERM\b|\bthe sandbox\b/i,
  connection: /\bconnect(?:ion)?\b|\bproxy|tunnel|network|fetch failed|\b403\b|\bECONN|\bthe sandbox\b/i,
};

export function hostDenial(host: string): string {
  return `the sandbox refused a connection to ${host}. To allow it, add it to sandbox.hosts in your config.`;
}

/** What the sandbox refused, if a program's output shows that it did. */
export function denialIn(output: string): string | undefined {
  for (const line of output.split('\n')) {
    const isReadOnly = READ_ONLY.test(line);
    if (!isReadOnly && !(isMac() && NOT_PERMITTED.test(line))) continue;
    const said = line.slice(0, 1000).replace(/^\S+: /, '');
    const address = isReadOnly ? undefined : ADDRESS.exec(said)?.[1];
    if (address) return hostDenial(address);
    const path = said.match(PATH)?.at(-1);
    if (path || isReadOnly)
      return `the sandbox refused a write to ${path ?? 'a file outside the working folder'}. To allow it, add its folder to sandbox.write in your config.`;
  }
  return HOST_DENIAL.exec(output)?.[0];
}

/** The denial that an account of a failure speaks of. A program may be refused something, go on, and fail otherwise. */
export function denialBehind(account: string, denials: readonly string[]): string | undefined {
  return denials.findLast((denial) => {
    const [, kind = '', subject] = SUBJECT.exec(denial) ?? [];
    return (subject !== undefined && account.includes(subject)) || SYMPTOMS[kind]?.test(account);
  });
}
