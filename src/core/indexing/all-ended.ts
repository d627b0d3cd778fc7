/** Like `Promise.all`, but a failure waits for the other tasks, so that none writes after the index is closed. */
export async function allEnded(tasks: readonly unknown[]): Promise<void> {
  for (const outcome of await Promise.allSettled(tasks)) if (outcome.status === 'rejected') throw outcome.reason;
}
