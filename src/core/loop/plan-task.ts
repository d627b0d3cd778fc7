import { relative } from 'node:path';
import { PLAN_FILE } from '../config/locations.ts';
import { callModel } from '../models/call.ts';
import { briefPlanner } from '../plan/brief.ts';
import { draftPlan, installPlan } from '../plan/draft.ts';
import { allTasks } from '../plan/plan.ts';
import { oneLine } from '../text/printable.ts';
import { stageChooser, withAnAgent } from './call.ts';
import { observing } from './files.ts';
import type { Run } from './run.ts';

/** Has the task planned. The planner may read the repository, but whatever it writes there is undone. */
export async function planTask(run: Run): Promise<void> {
  const { workspace, root, state, signal } = run;
  const task = state.task ?? '';
  const brief = await briefPlanner(workspace, task, state.project.gate, run.indexing);
  const ask = (prompt: string) =>
    withAnAgent(run, {
      stage: 'plan',
      subject: oneLine(task, 200),
      worker: 1,
      choose: stageChooser(run, 'plan'),
      async make({ route }, log) {
        log.begin(prompt);
        const request = { ...run.turnLimits, route, prompt, folder: root, signal, onEvent: log.onEvent };
        return (await callModel(workspace, { ...request, stage: 'plan', policy: 'read' })).text;
      },
    });

  const plan = await observing(run, root, state.checkout.tree, () => draftPlan(brief, ask));
  const copy = await installPlan(root, plan);
  state.plan = plan.source;
  run.save();
  if (copy) run.warn(`the last ${PLAN_FILE} is kept as ${relative(root, copy)}`);
  run.emit({ type: 'planned', phases: plan.phases.length, tasks: allTasks(plan).length });
}
