import * as z from 'zod';
import { openPhases, type Phase, phaseName } from '../../plan/plan.ts';
import { fitLines, maxTokens } from '../budget.ts';
import { taskLine } from '../coordination/naming.ts';
import { defineTool, words } from '../tool.ts';

// The server that agents are lent starts with every turn, so the gate is loaded only by the tools that run it.

const TASK = 'Its id in read_plan, such as "2-1", or its text.';

export const PLAN_TOOLS = {
  read_plan: defineTool({
    title: 'Read the plan',
    description:
      "Returns the project's plan, Polaris.md: its phases with their status, and their tasks with ids, ticks and details. The tasks of approved phases are left out unless `all` is set.",
    effect: 'reads',
    input: { all: z.boolean().default(false).describe('Include the tasks of approved phases.'), max_tokens: maxTokens },
    async run({ all, max_tokens }, { context: { root } }) {
      const plan = await (await import('../../report/current-plan.ts')).readCurrentPlan(root);
      if (!plan?.phases.length) return `This project has no plan. ${HOW_TO_PLAN}`;
      const open = openPhases(plan);
      const lines = plan.phases.flatMap((phase) => phaseLines(phase, all || open.includes(phase)));
      return fitLines([...linesOf(plan.prose), ...lines, ...plan.warnings], max_tokens);
    },
  }),

  start_task: defineTool({
    title: 'Start a task',
    description:
      'Marks a task of the plan as in progress, and returns what it asks for and which checks must pass. Call it before you edit anything: complete_task judges what has changed since, with the checks as they are now.',
    effect: 'records',
    input: { task: words(`${TASK} By default, the first open task.`).optional() },
    run: async ({ task }, call) => (await import('../coordination/start.ts')).startTask(call, task),
  }),

  complete_task: defineTool({
    title: 'Complete a task',
    description:
      "Runs the project's checks and the task's own, and a guard that finds removed, skipped or weakened tests. If all pass, it ticks the task. If not, it says what to fix, and you call it again. It makes no commit, and can take as long as the tests do.",
    effect: 'runs',
    input: {
      task: words(`${TASK} By default, the one that was started.`).optional(),
      no_change: words('Only if the task needed no edit: why not. A reviewer will check.', 1000).optional(),
      exam: z.boolean().describe('Have a second agent test the change against the task.').optional(),
    },
    run: async ({ task, no_change, exam }, call) =>
      (await import('../coordination/complete.ts')).completeTask(call, task, { noChange: no_change, wantsExam: exam }),
  }),

  review_phase: defineTool({
    title: 'Review a phase',
    description:
      "Once all of a phase's tasks are ticked, runs the checks and the guard over the whole phase, and has a separate agent review it. A pass approves the phase; nothing else does. Otherwise the findings are added to the phase as a task. It can take many minutes.",
    effect: 'runs',
    input: { phase: z.number().optional().describe("The phase's number. By default, the first that is not approved.") },
    run: async ({ phase }, call) => (await import('../coordination/review.ts')).reviewPhase(call, phase),
  }),

  run_qa: defineTool({
    title: 'Run the gate',
    description:
      "Runs the project's checks (tests, types, lint) and a guard that finds removed, skipped or weakened tests, and returns PASS, FAIL or PARTIAL with what explains it. Call it before you say that work is done. It needs no plan and ticks nothing.",
    effect: 'runs',
    input: {
      only: z
        .array(words('A stage (checks, guard or review), or the name of one check.', 200))
        .min(1)
        .max(50)
        .optional()
        .describe('What to run. By default, ["checks", "guard"]. "review" has a separate agent review the change.'),
      base: words('The branch or commit to compare with. By default, the default branch.', 1000).optional(),
      task: words('For the review: what the change is meant to do.').optional(),
    },
    run: async (wishes, call) => (await import('../coordination/gate.ts')).runQa(call, wishes),
  }),
};

const HOW_TO_PLAN = `To make one, write Polaris.md at its top, in this form:

## Phase 1: Title
- [ ] A task
  - check: \`a command that passes only once the task is done\``;

function phaseLines(phase: Phase, withTasks: boolean): string[] {
  const tasks = phase.tasks.flatMap((task) => [taskLine(task), ...task.details.map((line) => `  ${line}`)]);
  return [`## ${phaseName(phase)} [${phase.status}]`, ...(withTasks ? [...linesOf(phase.prose), ...tasks] : [])];
}

function linesOf(prose: string): string[] {
  return prose.split('\n').filter(Boolean);
}
