import { clip } from '../text/clip.ts';

export const MAX_SPEC_LENGTH = 200_000;

export interface PlanBrief {
  task: string;
  /** The project's own checks, which run after every task. */
  checks: readonly string[];
  code: string;
  /** The task may be a stranger's words, which bring no command. */
  isStrangers?: boolean;
}

export function plannerPrompt({ task, checks, code }: PlanBrief): string {
  return `You are the planner. Break this work into a plan that other agents will carry out, one task at a time.
Read the repository as you need to, but change nothing.

# The work

${task}

# Rules

- Each task goes to an agent that remembers nothing, and becomes one commit. Make it complete in itself, with its tests, and name the files.
- Under each task, write what it must do, as behaviour that a test can show. An examiner will test just that. Every requirement of the work belongs to some task.
- Where the work leaves open something that the user would care about, choose, and say so under the task, so that they can correct it.
- Every task changes files. There is no task that only reads, runs or verifies.
- The tasks of one phase may be done at the same time, so a task that needs another's result goes in a later phase.
- Each phase is judged before the next begins. Use as few phases and tasks as the work needs: one of each is often enough.
- A task may name a check: a shell command that fails now, and passes once the task is done.
${checks.length > 0 ? `- These run after every task anyway, and must keep passing: ${checks.join('; ')}\n` : ''}${code && `\n# Code that may be relevant\n\n${code}\n`}
# Your answer

Answer with the plan alone, in exactly this format:

# Polaris Plan

## Phase 1: TITLE [PENDING]
- [ ] WHAT TO DO, IN ONE LINE THAT CAN BE A COMMIT'S SUBJECT
  - WHAT IT MUST DO, AND ANY DETAIL THAT THE AGENT NEEDS
  - assumes: WHAT YOU HAD TO CHOOSE, IF ANYTHING
  - check: \`COMMAND\`
`;
}

export function plannerRetryPrompt(brief: PlanBrief, answer: string, error: string): string {
  return `${plannerPrompt(brief)}
# Your last answer could not be read as a plan

${error}

It was:

${clip(answer, 8000)}
`;
}
