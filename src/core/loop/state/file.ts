import { join } from 'node:path';
import { stringify } from 'yaml';
import * as z from 'zod/mini';
import { STATE_FOLDER } from '../../config/locations.ts';
import { parseYaml } from '../../config/yaml.ts';
import { InputError } from '../../errors.ts';
import { gitFolder } from '../../git/folder.ts';
import { replaceFile } from '../../store/replace-file.ts';
import { prepareStateFolder } from '../../store/state-folder.ts';
import { readText } from '../../text/files.ts';
import { MB } from '../../text/units.ts';
import type { TaskRecord } from '../task/record.ts';
import { privateFile } from './lock.ts';
import { type LoopState, STATE_VERSION, stateSchema } from './schema.ts';
import { fromVersion1, version1Schema } from './version-1.ts';
import { fromVersion2, version2Schema } from './version-2.ts';

const STATE_FILE = 'loop-state.yaml';
const MAX_STATE_BYTES = 16 * MB;

const YAML_STYLE = { aliasDuplicateObjects: false, lineWidth: 0 };

/** A record is replaced and never changed, so a long plan's are not written out anew at every save. */
const written = new WeakMap<TaskRecord, string>();

class DamagedState extends InputError {}

/**
 * The state of the last loop in this checkout. `git clean -x` deletes `.polaris/`, so the loop keeps a second
 * copy in the git folder. That one counts unless the loop ended cleanly, after which edits are the user's.
 */
export function loadState(root: string): LoopState | undefined {
  const kept = readState(privateFile(root, STATE_FILE));
  return kept?.active ? kept : (readState(join(root, STATE_FOLDER, STATE_FILE)) ?? kept);
}

/** The same for a command about the plan, which a damaged state must not stop. */
export function readableState(root: string): LoopState | undefined {
  try {
    return gitFolder(root) ? loadState(root) : undefined;
  } catch (error) {
    if (error instanceof DamagedState) return undefined;
    throw error;
  }
}

export function saveState(root: string, { tasks, ...state }: LoopState): void {
  const text = `${stringify(state, YAML_STYLE)}tasks:${tasks.length > 0 ? '\n' : ' []\n'}${tasks.map(yamlOf).join('')}`;
  const copies = [privateFile(root, STATE_FILE), join(prepareStateFolder(root), STATE_FILE)];
  // Whichever write a crash falls between, the copy that loadState believes is a whole one.
  for (const path of state.active ? copies : copies.reverse()) replaceFile(path, text);
}

function yamlOf(record: TaskRecord): string {
  const text = written.get(record) ?? stringify([record], YAML_STYLE);
  written.set(record, text);
  return text;
}

function readState(path: string): LoopState | undefined {
  const text = readText(path, MAX_STATE_BYTES);
  if (text === undefined) return undefined;
  const { settings: data } = orAdvise(() => parseYaml(path, text, z.looseObject({ version: z.int() })));
  if (data.version > STATE_VERSION) {
    throw new InputError(
      `${path} was written by a newer Polaris (format ${data.version}; this one reads up to ${STATE_VERSION})`,
      'Upgrade Polaris. The file was left as it is.',
    );
  }
  if (data.version === 1)
    return fromVersion2(fromVersion1(orAdvise(() => parseYaml(path, text, version1Schema)).settings));
  if (data.version === 2) return fromVersion2(orAdvise(() => parseYaml(path, text, version2Schema)).settings);
  return stateSchema.safeParse(data).data ?? orAdvise(() => parseYaml(path, text, stateSchema)).settings;
}

function orAdvise<T>(parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new DamagedState(error.message, 'Mend the file, or start a new count with polaris-loop --restart.');
  }
}
