// These are apart from the tools so that the command's manual need not load the SDK.

export const DOMAIN_NAMES = ['search', 'plan', 'team'] as const;
export type Domain = (typeof DOMAIN_NAMES)[number];

export const DOMAINS: Record<Domain, string> = {
  search: 'Find code, follow calls and outline files.',
  plan: 'Read the plan, start and complete its tasks, have phases reviewed, keep notes and run the gate.',
  team: 'Route a task, or delegate it to another agent.',
};

export const USUAL_MAX_DEPTH = 2;
