import type { IndexRun } from '../indexing/events.ts';
import { formatRoute } from '../models/route.ts';
import { briefPlanner } from '../plan/brief.ts';
import { openPhases, phaseName, readyTasks, taskWords } from '../plan/plan.ts';
import { plannerPrompt } from '../plan/prompt.ts';
import { isSandboxed } from '../sandbox/wanted.ts';
import { taskContext } from '../search/task-context.ts';
import { routeStage } from '../routing/stage.ts';
import { routeTask } from '../routing/task.ts';
import type { Context } from '../context.ts';
import { examBrief, guidanceFor, withGoal } from './gate/briefs.ts';
import { briefFor } from './gate/phase.ts';
import { isExamined, type LoopOptions } from './options.ts';
import { chooseState } from './state/choose.ts';
import { LoopStore } from './state/store.ts';
import { Tasks } from './task/tasks.ts';
import { briefWorker } from './turn/brief.ts';

/** A call that the loop would make. The prompt of an exam or a review is only its brief, since the diff does not exist yet. */
export interface PlannedCall {
  stage: 'plan' | 'work' | 'exam' | 'review';
  subject: string;
  agent: string | null;
  reason: string;
  prompt: string;
}

/** The calls that the loop would make if all went well. It calls no agent and runs no check. */
export async function* dryRun(context: Context, options: LoopOptions, search: IndexRun): AsyncGenerator<PlannedCall> {
  const { state } = await chooseState(context, options);
  const stageRoute = (stage: 'plan' | 'exam' | 'review', avoid: string[] = []) => {
    const choice = routeStage(context, stage, { avoid });
    const reason = choice?.routed ? 'its route' : 'the first agent at hand';
    return {
      stage,
      agent: choice ? formatRoute(choice.route) : null,
      reason: choice ? reason : 'no agent is installed',
    };
  };

  if (state.plan === undefined) {
    const subject = state.task ?? '';
    const prompt = plannerPrompt(await briefPlanner(context, subject, state.project.gate, search));
    yield { ...stageRoute('plan'), subject, prompt };
    return;
  }
  const run = {
    context,
    state,
    tasks: new Tasks(new LoopStore(context.root, state)),
    isSandboxed: isSandboxed(context, options),
  };
  const phases = openPhases(run.tasks.plan);
  for (const phase of phases) {
    const authors: string[] = [];
    for (const task of readyTasks(phase)) {
      const { route, reason } = routeTask(context, { prompt: taskWords(task), agent: options.agent, edits: true });
      const prompt = await briefWorker(run, task, task.key, (text) => taskContext(context, text, search));
      authors.push(route.name);
      yield { stage: 'work', subject: task.text, agent: formatRoute(route), reason, prompt };
      if (!isExamined(options, state)) continue;
      const guidance = withGoal(guidanceFor(run.tasks.plan, [task], context.pastHistory()), state.task);
      const examiner = stageRoute('exam', [route.name]);
      const when = `${examiner.reason}; two rounds, if the task changes code`;
      yield { ...examiner, subject: task.text, reason: when, prompt: examBrief(task, guidance) };
    }
    yield {
      ...stageRoute('review', authors),
      subject: phaseName(phase),
      prompt: briefFor(run, phase, phase === phases.at(-1)),
    };
  }
}
