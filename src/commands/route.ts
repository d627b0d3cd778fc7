import { defineCommand, type Invocation } from '../cli/command.ts';
import { EXIT } from '../cli/exit.ts';
import { json, optOut, texts } from '../cli/flags.ts';
import { withPipedInput } from '../cli/stdin.ts';
import { renderRoute, routeData } from '../cli/views/route.ts';
import { InputError } from '../core/errors.ts';
import { routeTask } from '../core/routing/task.ts';
import { openContext } from '../core/context.ts';

const FLAGS = {
  file: texts('PATH', 'Count a file or an image as part of the task. May be repeated.'),
  stdin: optOut('Leave piped input unread.'),
  json,
};

export default defineCommand(
  {
    summary: 'say who would get a task, and why',
    usage: ['[OPTION…] PROMPT'],
    description: [
      'Shows the agent that polaris-ask and polaris-loop would give a task to, the reason, and the score of each agent. No model is called. Piped input is appended to the prompt.',
      "A task goes to the owner of the files that it mentions, else to the route for its type, else to the best score. Only agents that are enabled and installed are chosen. Ties go to the default route, then to the config's order.",
      "A score starts as the agent's strength for that type of task. It moves with what the gate made of the agent's work in this project, recent work counting most, and an agent that has been tried less gets a bonus.",
    ],
    flags: FLAGS,
    examples: [
      ['polaris-route "Fix the crash in src/cart.ts"', 'See the choice and the scores.'],
      ['polaris-route --json "Build the settings page" | jq -r .agent', 'Use the choice in a script.'],
    ],
    files: {
      '$XDG_CONFIG_HOME/polaris/config.yaml': 'Your agents, routes and strengths.',
      '.polaris/config.yaml': "The project's ownership, routes and strengths.",
      '.polaris/history.db': 'The outcomes that the scores learn from.',
    },
    exits: { unavailable: 'No agent is both enabled and installed.' },
  },
  run,
);

async function run({ flags, words, terminal, signal }: Invocation<typeof FLAGS>): Promise<number> {
  const typed = words.join(' ');
  const prompt = flags.stdin ? await withPipedInput(typed, signal) : typed;
  if (!prompt.trim()) throw new InputError('no prompt was given', 'Describe the task: polaris-route "Fix the login".');

  const choice = routeTask(await openContext(), { prompt, attachments: flags.file });
  if (flags.json) terminal.json(routeData(choice));
  else terminal.print(renderRoute(choice, terminal.stdout));
  return EXIT.ok;
}
