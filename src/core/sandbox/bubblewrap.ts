import { existsSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import { isWithin } from '../text/paths.ts';
import { type Bounds, foldersBetween } from './bounds.ts';

/** Other programs' sockets lie in these, and a socket can be used through a mount that is read-only. */
const sharedFolders = () => [
  '/tmp',
  '/var/tmp',
  '/dev/shm',
  '/run',
  `/run/user/${process.getuid?.()}`,
  process.env.XDG_RUNTIME_DIR,
];

const RESOLVER = '/etc/resolv.conf';

export interface Layout {
  bounds: Bounds;
  /** Files and folders that it needs to read, which may lie in a shared folder. */
  needed: readonly string[];
  /** What is shown in the place of something else. */
  swaps: readonly [shown: string, place: string][];
  hasNetwork: boolean;
}

/** The arguments before a command that make `bwrap` run it in new namespaces, with no privilege, and within the bounds. */
export function bubblewrap({ bounds, needed, swaps, hasNetwork }: Layout, cwd: string): string[] {
  const { writable, guarded, hidden, readable } = bounds;
  const named = sharedFolders().flatMap((path) => (path && existsSync(path) ? realpathSync(path) : []));
  const shared = [...new Set(named)].sort((a, b) => a.length - b.length);
  const sharedAround = (path: string) => shared.findLast((top) => isWithin(top, path));
  const lent = needed
    .filter((path) => isAbsolute(path) && existsSync(path))
    .flatMap((path) => [path, realpathSync(path)]);
  // A program may need what lies beside it, so it gets its own entry of the shared folder, but never that folder itself.
  const entries = lent.flatMap((path) => {
    const top = sharedAround(path);
    return top ? join(top, relative(top, path).split('/')[0] ?? '') : [];
  });
  const resolver = existsSync(RESOLVER) ? [realpathSync(RESOLVER)].filter(sharedAround) : [];
  const kept = [...entries, ...resolver].filter((path) => !shared.includes(path));
  // A mount can't be renamed, so neither can the folders that lead to something guarded.
  const leading = guarded.flatMap((path) =>
    writable.flatMap((top) => (isWithin(top, path) ? foldersBetween(top, path) : [])),
  );
  const hides = (path: string) => (statSync(path).isDirectory() ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path]);
  const mounts = [
    ...shared.map((path) => ['--tmpfs', path]),
    ...[...new Set(kept)].map((path) => ['--ro-bind', path, path]),
    ...[...new Set([...writable, ...leading.filter((path) => !guarded.some((each) => isWithin(each, path)))])].map(
      (path) => ['--bind', path, path],
    ),
    ...[...guarded, ...readable].map((path) => ['--ro-bind', path, path]),
    ...hidden.filter((path) => !swaps.some(([, place]) => place === path)).map(hides),
    ...swaps.map(([shown, place]) => ['--bind', shown, place]),
  ];
  // What is said of a folder gives way to what is said of something in it.
  const depth = (mount: string[]) => mount.at(-1)?.split('/').length ?? 0;
  const sealed = hidden.filter((path) => statSync(path).isDirectory()).flatMap((path) => ['--remount-ro', path]);
  return [
    ...'--die-with-parent --unshare-pid --unshare-ipc --unshare-uts --cap-drop ALL'.split(' '),
    ...(hasNetwork ? [] : ['--unshare-net']),
    ...'--ro-bind / / --dev /dev --proc /proc'.split(' '),
    ...mounts.sort((a, b) => depth(a) - depth(b)).flat(),
    ...sealed,
    '--chdir',
    cwd,
    '--',
  ];
}
