// The entry of a thread that analyses files. See threads.ts for the other side.
import { type MessagePort, parentPort } from 'node:worker_threads';
import { analyse } from './analyse.ts';
import type { Source } from './read-source.ts';

export interface Job {
  sources: Source[];
  reply: MessagePort;
}

async function work({ sources, reply }: Job): Promise<void> {
  reply.postMessage(await Promise.all(sources.map(analyse)));
}

// A failure is left unhandled, which ends the thread and reaches the main one as an error event.
parentPort?.on('message', (job: Job) => void work(job));
