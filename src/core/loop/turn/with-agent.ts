import { setTimeout as sleep } from 'node:timers/promises';
import type { Stage } from '../../config/vocabulary.ts';
import { ModelError, type Route } from '../../models/types.ts';
import { routeStage } from '../../routing/stage.ts';
import { assertBudget, outOfTime } from '../run/limits.ts';
import type { Absence } from '../run/roster.ts';
import type { Run } from '../run/run.ts';
import { TurnLog, type TurnSubject } from './turn-log.ts';

export interface AgentCall<Choice extends { route: Route }, Result> extends TurnSubject {
  signal: AbortSignal;
  /** Who should answer, if not one of `absent`. Undefined if only they could. */
  choose(absent: readonly string[]): Choice | undefined;
  /** `isTight` asks for a smaller prompt, since the last try filled the agent's context. */
  make(choice: Choice, log: TurnLog, isTight: boolean): Promise<Result>;
}

/** Makes a call with whoever is at hand. After a rate limit or an outage it moves to another agent, or waits. */
export async function withAnAgent<Choice extends { route: Route }, Result>(
  run: Run,
  call: AgentCall<Choice, Result>,
): Promise<Result> {
  let isTight = false;
  for (;;) {
    run.assertGoing();
    call.signal.throwIfAborted();
    assertBudget(run.state);
    const absent = run.roster.absent();
    const choice = call.choose([...absent.keys()]);
    if (!choice) {
      // Only an agent that would be chosen is worth waiting for.
      const wanted = [...absent].filter(([name]) => call.choose([...absent.keys()].filter((other) => other !== name)));
      await waitForOne(
        run,
        wanted.map(([, absence]) => absence),
        call.signal,
      );
      continue;
    }

    const log = new TurnLog(run, call, choice.route.name, await run.context.secrets());
    try {
      const result = await call.make(choice, log, isTight);
      run.roster.answered(choice.route.name);
      return result;
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      log.conclude(false, error.message);
      if (error.fault !== 'context_full') run.roster.failed(choice.route.name, error, log.worked);
      else if (isTight) throw error;
      else isTight = true;
      run.warn(error.message);
    } finally {
      await log.close();
    }
  }
}

async function waitForOne(run: Run, absences: Absence[], signal: AbortSignal): Promise<void> {
  const [first] = absences.sort((a, b) => a.until - b.until || 0);
  if (!first) throw new Error('nobody can be chosen, although nobody is absent');
  if (first.until === Number.POSITIVE_INFINITY) throw first.error;
  const { max_wait_ms } = run.state.limits;
  if (first.until - first.since > max_wait_ms) throw outOfTime('max-wait', max_wait_ms);
  const ms = Math.max(0, first.until - Date.now());
  run.emit({ type: 'waiting', ms, reason: first.error.message });
  await sleep(ms, undefined, { signal });
}

/** Chooses for one of Polaris's own stages. A stage with a route has nobody else to turn to. */
export function stageChooser({ context }: Run, stage: Stage, avoid: readonly string[] = []) {
  return (absent: readonly string[]) =>
    [[...absent, ...avoid], absent]
      .map((names) => routeStage(context, stage, { avoid: names }))
      .find((choice) => choice && !absent.includes(choice.route.name));
}
