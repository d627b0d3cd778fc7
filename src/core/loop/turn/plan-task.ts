import { relative } from 'node:path';
import { PLAN_FILE } from '../../config/locations.ts';
import { briefPlanner } from '../../plan/brief.ts';
import { draftPlan } from '../../plan/draft.ts';
import { keepCopy, readPlanSource } from '../../plan/file.ts';
import { allTasks } from '../../plan/plan.ts';
import { oneLine } from '../../text/printable.ts';
import { acceptedFiles } from '../run/job.ts';
import type { Run } from '../run/run.ts';
import { withSearch } from './search.ts';
import { stageChooser, withAnAgent } from './with-agent.ts';

/** Has the task planned. The planner may read the repository, in a workspace whose files are then thrown away. */
export async function planTask(run: Run): Promise<void> {
  const { root, state, signal } = run;
  const task = state.task ?? '';
  const files = acceptedFiles(run);
  const brief = await withSearch(run, files, (context) =>
    briefPlanner(context, task, state.project.gate, run.indexing),
  );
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
        return (await run.withHost((host) => host.turn(files, { ...request, stage: 'plan', policy: 'read' }))).text;
      },
    });

  const plan = await draftPlan({ ...brief, isStrangers: state.is_piped }, ask);
  const last = state.own_branch ? undefined : (readPlanSource(root) ?? '');
  if (last?.trim()) run.warn(`the last ${PLAN_FILE} is kept as ${relative(root, keepCopy(root, last))}`);
  run.store.update((planned) => Object.assign(planned, { plan: plan.source, seed: last }));
  run.store.showPlan();
  run.emit({ type: 'planned', phases: plan.phases.length, tasks: allTasks(plan).length });
}
