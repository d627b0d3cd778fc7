import { spawn } from 'node:child_process';
import { once } from 'node:events';

/**
 * A shell that waits for its input to close, and then kills a child's whole tree. The kernel closes that input when
 * Polaris dies, so the clean-up needs no chance to run in Polaris itself.
 *
 * A descendant can leave the process group, but it keeps its environment, so a marker there finds it.
 *
 * A killed process holds its ports and locks until its last thread has gone, so the shell waits for that. It gives up
 * after about ten seconds, since one that is stuck in the kernel, or is another user's, may never go.
 */
const SCRIPT = `
read -r group || exit 0
read -r _
if [ -r /proc/self/environ ]; then
  members() { grep -ls ") . [0-9]* $group " /proc/[0-9]*/stat | cut -d/ -f3; }
  marked() { grep -lsF "$1" /proc/[0-9]*/environ | cut -d/ -f3; }
  lingers() { grep -qs ') [^ZX] ' /proc/"$1"/task/*/stat; }
else
  members() { pgrep -g "$group"; }
  marked() { ps -axEww -o pid=,command= | awk -v head="$1" 'index($0, " " head "1") { print $1 }'; }
  lingers() { ps -o stat= -p "$1" | grep -q '^ *[^Z ]'; }
fi
kill -s KILL -- "-$group" && killed=$(members)
for _ in 1 2 3; do
  escaped=$(marked "$1=")
  [ -n "$escaped" ] || break
  kill -s KILL $escaped
  killed="$killed $escaped"
done
pauses=0
for pid in $killed; do
  while lingers "$pid" && [ $((pauses += 1)) -le 1000 ]; do sleep 0.01; done
done`;

export interface Reaper {
  /** To be added to the child's environment. */
  readonly marker: Record<string, string>;
  watch(group: number): void;
  /** Spares whatever is left, whenever `reap` is called. */
  dismiss(): void;
  /** Kills whatever is left, and resolves when it has gone. */
  reap(): Promise<void>;
}

/** A shell that outlives this process just long enough to clean up after it. Its script waits for its input to close. */
export function startWatchdog(script: string, name: string, argument: string) {
  return spawn('/bin/sh', ['-c', script, name, argument], {
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
}

export function startReaper(): Reaper {
  const name = `POLARIS_CHILD_${process.pid}_${Math.random().toString(36).slice(2)}`;
  const shell = startWatchdog(SCRIPT, 'polaris-reaper', name);
  const done = once(shell, 'exit');
  shell.stdin.on('error', () => shell.stdin.destroy());
  return {
    marker: { [name]: '1' },
    watch: (group) => void shell.stdin.write(`${group}\n`),
    dismiss: () => void shell.kill('SIGKILL'),
    async reap() {
      shell.stdin.end();
      await done;
    },
  };
}
