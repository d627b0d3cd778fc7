import { relative } from 'node:path';
import { PLAN_FILE } from '../../config/locations.ts';
import { briefPlanner } from '../../plan/brief.ts';
import { draftPlan } from '../../plan/draft.ts';
import { keepCopy } from '../../plan/file.ts';
import { allTasks } from '../../plan/plan.ts';
import { oneLine } from '../../text/printable.ts';
import type { Desk } from '../desk/desk.ts';
import { callModelAt } from '../desk/far.ts';
import { withWritesUndone } from '../desk/observe.ts';
import { contextAt } from './brief.ts';
import { stageChooser, withAnAgent } from './with-agent.ts';

/** Has the task planned. The planner may read the repository, but whatever it writes there is undone. */
export async function planTask(home: Desk): Promise<void> {
  const { run, folder } = home;
  const { root, state, signal } = run;
  const task = state.task ?? '';
  const brief = await briefPlanner(contextAt(run, folder), task, state.project.gate, run.indexing);
  const ask = (whole: string) =>
    withAnAgent(run, {
      stage: 'plan',
      subject: oneLine(task, 200),
      worker: 1,
      signal,
      choose: stageChooser(run, 'plan'),
      async make({ route }, log, isTight) {
        const prompt = isTight ? whole.replace(brief.code, '') : whole;
        log.begin(prompt);
        const request = { ...run.turnLimits, route, prompt, signal, onEvent: log.onEvent };
        return (await callModelAt(home, home.record.holds, { ...request, stage: 'plan', policy: 'read' })).text;
      },
    });

  const { result: plan } = await withWritesUndone(home, () => draftPlan(brief, ask));
  const last = run.store.planFile.accept();
  if (last?.trim()) run.warn(`the last ${PLAN_FILE} is kept as ${relative(root, keepCopy(root, last))}`);
  run.store.together(() => {
    run.store.update((planned) => (planned.plan = plan.source));
    run.store.edit();
  });
  run.guidance = plan;
  run.emit({ type: 'planned', phases: plan.phases.length, tasks: allTasks(plan).length });
}
