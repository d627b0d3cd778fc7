import { findAgent } from '../../agents/registry.ts';
import { formatRoute } from '../../models/route.ts';
import { defineTool, words } from '../tool.ts';

export const TEAM_TOOLS = {
  route_task: defineTool({
    title: 'Route a task',
    description:
      "Says which of the user's coding agents is best placed for a task, and why: by who owns the files, the configured routes, and how each agent's work has fared in QA. It starts no agent.",
    effect: 'reads',
    input: { prompt: words('The task, with the files that it concerns.') },
    async run({ prompt }, { context, grants }) {
      const { routeTask } = await import('../../routing/task.ts');
      const { route, reason, taskType, ranking } = routeTask(context, { prompt });
      const standings = ranking.map(({ agent, score }) => {
        const policy = grants.policy ?? findAgent(context.config, agent)?.policy;
        return `- ${agent}: score ${score}, policy ${policy}`;
      });
      return [`${formatRoute(route)}: ${reason}`, `Task type: ${taskType}`, ...standings].join('\n');
    },
  }),

  delegate_task: defineTool({
    title: 'Delegate a task',
    description:
      "Has another coding agent work on a task in this folder, waits until it ends, and returns its answer and the files that changed. It sees nothing of your conversation. What it may do is set by the user's policy for it. Nothing is checked or ticked: follow with complete_task or run_qa. It can take many minutes.",
    effect: 'runs',
    input: {
      prompt: words('All that the agent needs: the goal, the files, the constraints, and what to report.'),
      agent: words(
        'An agent that route_task lists, as NAME or NAME/MODEL. By default, the best placed.',
        200,
      ).optional(),
    },
    run: async (task, call) => (await import('../coordination/delegate.ts')).delegateTask(call, task),
  }),
};
