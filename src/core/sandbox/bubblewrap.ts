import { existsSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import { type Bounds, foldersBetween, isInside } from './bounds.ts';

/** Other programs' sockets lie in these, and a socket can be used through a mount that is read-only. */
const SHARED = ['/tmp', '/var/tmp', '/run'];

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
  const shared = SHARED.filter((path) => existsSync(path) && realpathSync(path) === path);
  const lent = [...needed, '/etc/resolv.conf']
    .filter((path) => isAbsolute(path) && existsSync(path))
    .flatMap((path) => [path, realpathSync(path)]);
  const kept = lent.flatMap((path) =>
    shared.flatMap((top) => (path.startsWith(`${top}/`) ? join(top, relative(top, path).split('/')[0] ?? '') : [])),
  );
  // A mount can't be renamed, so neither can the folders that lead to something guarded.
  const leading = guarded.flatMap((path) =>
    writable.flatMap((top) => (isInside(top, path) ? foldersBetween(top, path) : [])),
  );
  const hides = (path: string) => (statSync(path).isDirectory() ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path]);
  const mounts = [
    ...shared.map((path) => ['--tmpfs', path]),
    ...[...new Set(kept)].map((path) => ['--ro-bind', path, path]),
    ...[...new Set([...writable, ...leading.filter((path) => !guarded.some((each) => isInside(each, path)))])].map(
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
