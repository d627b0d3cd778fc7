import type { TaskType } from '../config/vocabulary.ts';
import { algorithm } from './cues/algorithm.ts';
import { architecture } from './cues/architecture.ts';
import { debug } from './cues/debug.ts';
import { explain } from './cues/explain.ts';
import { general } from './cues/general.ts';
import { imageToCode } from './cues/image-to-code.ts';
import { refactor } from './cues/refactor.ts';
import { research } from './cues/research.ts';
import { scaffold } from './cues/scaffold.ts';
import { terminalCli } from './cues/terminal-cli.ts';
import { testGen } from './cues/test-gen.ts';
import type { Cues } from './cues/types.ts';
import { uiFrontend } from './cues/ui-frontend.ts';

export const CUES: Record<TaskType, Cues> = {
  debug,
  refactor,
  scaffold,
  ui_frontend: uiFrontend,
  architecture,
  test_gen: testGen,
  explain,
  research,
  image_to_code: imageToCode,
  terminal_cli: terminalCli,
  algorithm,
  general,
};
