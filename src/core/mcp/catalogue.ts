import type { Domain } from './domains.ts';
import type { Tool } from './tool.ts';
import { NOTE_TOOLS } from './tools/notes.ts';
import { PLAN_TOOLS } from './tools/plan.ts';
import { SEARCH_TOOLS } from './tools/search.ts';
import { TEAM_TOOLS } from './tools/team.ts';

const TOOLS: Record<Domain, Record<string, Tool>> = {
  search: SEARCH_TOOLS,
  plan: { ...PLAN_TOOLS, ...NOTE_TOOLS },
  team: TEAM_TOOLS,
};

/** What a client may put in its model's prompt. Each line is given if the tool that it is filed under is offered. */
const ADVICE: Record<string, string> = {
  search_code: 'Find code in this project with search_code before you read whole files.',
  start_task:
    'To work through the plan: start_task, make the change, complete_task, and review_phase after the last task of a phase. Never tick a task or approve a phase in Polaris.md yourself.',
  delegate_task: 'What another agent says after delegate_task is no evidence: check its work as you would your own.',
};

export function offeredTools(domains: readonly Domain[], readOnly: boolean): Map<string, Tool> {
  const tools = domains.flatMap((domain) => Object.entries(TOOLS[domain]));
  return new Map(tools.filter(([, { effect }]) => !readOnly || effect === 'reads'));
}

export function instructionsFor(tools: ReadonlyMap<string, Tool>): string {
  return [...tools.keys()].flatMap((name) => ADVICE[name] ?? []).join('\n');
}
