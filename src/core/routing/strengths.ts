import type { PresetName, TaskType } from '../config/vocabulary.ts';

/** The strength of an agent that a row doesn't rate. */
export const UNRATED = 70;

/** How good each agent is taken to be at each type of task, from 0 to 100, until outcomes say. None is measured. */
export const STRENGTHS: Record<TaskType, Partial<Record<PresetName, number>>> = {
  debug: { claude: 92, codex: 80, gemini: 78, kimi: 72 },
  ui_frontend: { claude: 75, codex: 65, gemini: 70, kimi: 90 },
  research: { claude: 78, codex: 65, gemini: 95, kimi: 70 },
  algorithm: { claude: 75, codex: 70, gemini: 78, kimi: 95 },
  architecture: { claude: 90, codex: 76, gemini: 80, kimi: 70 },
  refactor: { claude: 88, codex: 82, gemini: 74, kimi: 72 },
  test_gen: { claude: 85, codex: 82, gemini: 74, kimi: 72 },
  scaffold: { claude: 80, codex: 88, gemini: 74, kimi: 74 },
  terminal_cli: { claude: 82, codex: 88, gemini: 74, kimi: 70 },
  explain: { claude: 85, codex: 72, gemini: 83, kimi: 72 },
  image_to_code: { claude: 78, codex: 70, gemini: 82, kimi: 88 },

  // Nothing is known about such a task, so all tie and the user's own order decides.
  general: {},
};
