import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../config/load.ts';
import { workspacesFolder } from '../config/locations.ts';
import { tryLock } from '../store/lock.ts';
import { changedAt, readText } from '../text/files.ts';
import { DAY, HOUR, KB, MB } from '../text/units.ts';
import { remove, runTool } from './system.ts';

const DEFAULT_GB = 20;
const KEPT_UNUSED = 14 * DAY;

export const lockOf = (slot: string) => `${slot}.lock`;
export const reservationOf = (slot: string) => join(slot, 'reserved');

const sizeFile = (slot: string) => join(slot, 'kilobytes');
const ownerOf = (slot: string) => join(slot, 'polaris-owner');

/** Every project's, the last used first. */
function allSlots(): string[] {
  const foldersIn = (folder: string) =>
    (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []).flatMap((entry) =>
      entry.isDirectory() && entry.name !== '.crowd' ? join(folder, entry.name) : [],
    );
  return foldersIn(workspacesFolder())
    .flatMap(foldersIn)
    .sort((a, b) => changedAt(ownerOf(b)) - changedAt(ownerOf(a)));
}

async function measure(slot: string): Promise<number> {
  const { stdout } = await runTool('du', ['-sk', slot]);
  return Number.parseInt(stdout.toString()) || 0;
}

/** Removes the workspaces that were used longest ago, until all fit in `workspaces.max_gb`. `used` have just been. */
export async function trimPools({ user }: Config, used: readonly string[]): Promise<void> {
  for (const slot of used) {
    const measured = changedAt(sizeFile(slot));
    const isStale = measured < Math.max(Date.now() - HOUR, changedAt(join(slot, 'dependencies.json')));
    if (isStale) await ifIdle(slot, async () => writeFileSync(sizeFile(slot), String(await measure(slot))));
  }
  let room = (user.settings.workspaces?.max_gb ?? DEFAULT_GB) * MB;
  for (const slot of allSlots()) {
    const size = Number(readText(sizeFile(slot), KB)) || 0;
    const isWanted =
      existsSync(readText(ownerOf(slot), MB) ?? '') && changedAt(ownerOf(slot)) > Date.now() - KEPT_UNUSED;
    if (isWanted && size <= room) room -= size;
    else await ifIdle(slot, () => remove(slot));
  }
}

/** Removes every workspace that is not in use. */
export async function emptyPools(): Promise<{ removed: number; bytes: number; left: number }> {
  const slots = allSlots();
  let bytes = 0;
  for (const slot of slots)
    await ifIdle(slot, async () => {
      bytes += (await measure(slot)) * KB;
      await remove(slot);
    });
  const left = slots.filter((slot) => existsSync(slot)).length;
  return { removed: slots.length - left, bytes, left };
}

/** One that is reserved has the work of a turn that a crash cut short, for as long as its project is there. */
async function ifIdle(slot: string, work: () => Promise<void>): Promise<void> {
  const lock = tryLock(lockOf(slot));
  try {
    const isReserved = existsSync(reservationOf(slot)) && existsSync(readText(ownerOf(slot), MB) ?? '');
    if (lock && existsSync(slot) && !isReserved) await work();
  } finally {
    lock?.release();
  }
}
