import { gitFolder } from '../git/folder.ts';
import { loadState } from '../loop/state/file.ts';
import { loopIsRunning } from '../loop/state/lock.ts';
import type { LoopState } from '../loop/state/schema.ts';
import type { Database } from '../store/database.ts';
import { type StageTokens, tokensByStage, type TurnRecord, turnsOf } from '../store/history/turns.ts';
import { latestOutput } from './transcripts.ts';

const TURNS_READ = 200;
const OUTPUT_LINES = 8;

export type LoopCondition = 'running' | 'finished' | 'stopped' | 'crashed';

/** A turn that is under way, or whose work the gate is judging. */
export interface Worker {
  turn: TurnRecord;
  activity: 'planning' | 'working' | 'examining' | 'reviewing' | 'being checked';
  output: string[];
}

export interface LoopStatus {
  condition: LoopCondition;
  state: LoopState;
  /** The latest turns, oldest first. */
  turns: TurnRecord[];
  stages: StageTokens[];
  workers: Worker[];
}

const ACTIVITIES = { plan: 'planning', work: 'working', exam: 'examining', review: 'reviewing' } as const;

/** The last loop in this checkout, if there has been one. */
export function readLoop(root: string, history: Database | undefined): LoopStatus | undefined {
  if (!gitFolder(root)) return undefined;
  const wasRunning = loopIsRunning(root);
  const state = loadState(root);
  if (!state) return undefined;
  // Asking before and after keeps a loop that starts or ends just now from looking like a crash.
  const condition = conditionOf(state, wasRunning || loopIsRunning(root));
  const turns = history ? turnsOf(history, state.id, TURNS_READ) : [];
  const isBusy = ({ id, endedAt }: TurnRecord) =>
    condition === 'running' &&
    (endedAt === null || state.tasks.some((task) => task.state.status === 'claimed' && task.state.claim.turn === id));
  const workers = turns.filter(isBusy).map(
    (turn): Worker => ({
      turn,
      activity: turn.endedAt === null ? ACTIVITIES[turn.stage] : 'being checked',
      output: latestOutput(root, turn.transcript, OUTPUT_LINES),
    }),
  );
  const stages = history ? tokensByStage(history, state.id) : [];
  return { condition, state, turns, stages, workers: workers.sort((a, b) => a.turn.worker - b.turn.worker) };
}

function conditionOf({ active, finished }: LoopState, isRunning: boolean): LoopCondition {
  if (active) return isRunning ? 'running' : 'crashed';
  return finished ? 'finished' : 'stopped';
}
