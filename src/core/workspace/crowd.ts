import { appendFileSync, existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { acquireLock, type Lock, tryLock, withLock } from '../store/lock.ts';
import { makeFolder } from '../store/make-folder.ts';

/** A turn may take an hour, so it is waited for only if it may hold what a check needs. */
export type Occupant = 'check' | 'turn';

/** The checks and turns that run at once in a pool's workspaces, in any process. They share ports and services. */
export class Crowd {
  constructor(private readonly folder: string) {}

  /** Runs `work` beside whatever else is running. Says too who may have got in its way. */
  async join<T>(
    occupant: Occupant,
    work: () => Promise<T>,
    signal: AbortSignal,
  ): Promise<{ result: T; others: Occupant[] }> {
    makeFolder(this.folder);
    const { seat, found, arrivals } = await withLock(this.file('entrance'), () => this.enter(occupant), signal);
    try {
      const result = await work();
      return {
        result,
        others: OCCUPANTS.filter((each) => found.includes(each) || this.arrivals(each) > arrivals[each]),
      };
    } finally {
      seat.release();
    }
  }

  /** Waits until none of `others` is running, and lets nothing begin until `work` is done. */
  alone<T>(others: readonly Occupant[], work: () => Promise<T>, signal: AbortSignal): Promise<T> {
    const run = async () => {
      for (const seat of others.flatMap((each) => this.seats(each))) (await acquireLock([seat], signal)).release();
      return work();
    };
    return withLock(this.file('entrance'), run, signal);
  }

  private enter(occupant: Occupant): { seat: Lock; found: Occupant[]; arrivals: Record<Occupant, number> } {
    const isTaken = (seat: string) => {
      const lock = tryLock(seat);
      lock?.release();
      return !lock;
    };
    const found = OCCUPANTS.filter((each) => this.seats(each).some(isTaken));
    appendFileSync(this.file(`arrivals-${occupant}`), '.');
    const arrivals = { check: this.arrivals('check'), turn: this.arrivals('turn') };
    for (let number = 1; ; number++) {
      const seat = tryLock(this.file(`${occupant}-${number}`));
      if (seat) return { seat, found, arrivals };
    }
  }

  private seats(occupant: Occupant): string[] {
    return readdirSync(this.folder).flatMap((name) => (name.startsWith(`${occupant}-`) ? this.file(name) : []));
  }

  private arrivals(occupant: Occupant): number {
    const file = this.file(`arrivals-${occupant}`);
    return existsSync(file) ? statSync(file).size : 0;
  }

  private file(name: string): string {
    return join(this.folder, name);
  }
}

const OCCUPANTS = ['check', 'turn'] as const;
