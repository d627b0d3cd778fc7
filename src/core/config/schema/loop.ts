import { orEmpty, section, text } from './values.ts';

export const loopSettings = { worktree: orEmpty(section({ setup: text })) };
