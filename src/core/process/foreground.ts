import { existsSync, readFileSync } from 'node:fs';
import { runChild } from './run.ts';

const LINUX_STATUS = '/proc/self/stat';

/** Whether this process's group has its terminal. A background job that read from it would be stopped. */
export async function inForeground(): Promise<boolean> {
  if (existsSync(LINUX_STATUS)) {
    const [, , group, , , terminalGroup] = readFileSync(LINUX_STATUS, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ');
    return group === terminalGroup;
  }
  const args = ['-o', 'pgid=', '-o', 'tpgid=', '-p', String(process.pid)];
  const { stdout } = await runChild({ command: 'ps', args, cwd: '/', brief: true });
  const [group, terminalGroup] = stdout.toString().trim().split(/\s+/);
  return group === terminalGroup;
}
