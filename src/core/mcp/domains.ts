// These are apart from the tools so that the command's manual need not load the SDK.

export const DOMAINS = {
  search: 'Find code, follow calls and outline files.',
  plan: 'Read the plan, start and complete its tasks, have phases reviewed, keep notes and run the gate.',
  team: 'Route a task, or delegate it to another agent.',
};
export type Domain = keyof typeof DOMAINS;

export const USUAL_MAX_DEPTH = 2;
