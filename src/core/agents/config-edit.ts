import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Document, isMap, isNode, isScalar, parseDocument, YAMLMap } from 'yaml';
import { MAX_CONFIG_BYTES } from '../config/load.ts';
import { userConfigFile, userFolder } from '../config/locations.ts';
import { parseUserConfig } from '../config/parse.ts';
import type { AgentSettings } from '../config/schema.ts';
import { errorMessage, InputError } from '../errors.ts';
import { withLock } from '../store/lock.ts';
import { makeFolder } from '../store/make-folder.ts';
import { replaceFile } from '../store/replace-file.ts';
import { readText } from '../text/files.ts';

/** Adds an agent to the user's config, or changes the given settings of one that is there. */
export function saveAgent(name: string, { env = {}, ...settings }: AgentSettings, asDefault: boolean): Promise<void> {
  return editUserConfig((document) => {
    const agent = mapAt(document, ['agents', name]);
    for (const [key, value] of Object.entries(settings)) {
      if (value !== undefined)
        agent.set(key, Array.isArray(value) ? document.createNode(value, { flow: true }) : value);
    }
    for (const [key, value] of Object.entries(env)) mapAt(document, ['agents', name, 'env']).set(key, value);
    if (asDefault) mapAt(document, ['routes']).set('default', name);
  });
}

export function deleteAgent(name: string): Promise<void> {
  return editUserConfig((document) => {
    const agents = mapAt(document, ['agents']);
    const index = agents.items.findIndex(({ key }) => isScalar(key) && String(key.value) === name);
    const [removed] = index < 0 ? [] : agents.items.splice(index, 1);
    // A comment above an entry may be about more than that entry.
    const above = isNode(removed?.key) ? removed.key.commentBefore : undefined;
    const next = agents.items[index]?.key;
    if (above && isNode(next)) next.commentBefore = joinComments(above, next.commentBefore);
    else if (above) agents.comment = joinComments(above, agents.comment);
  });
}

/** Edits the file as a document, which keeps its comments. The result is checked before it replaces the file. */
function editUserConfig(edit: (document: Document) => void): Promise<void> {
  const path = userConfigFile();
  return withLock(join(userFolder('state'), 'config.lock'), () => {
    const before = readText(path, MAX_CONFIG_BYTES) ?? '';
    const document = parseDocument(before.replaceAll('\r\n', '\n'));
    edit(document);
    const after = render(path, document);
    parseUserConfig(path, after);
    // It may come to hold keys, so a new file is for its owner alone.
    makeFolder(dirname(path));
    writeFileSync(path, '', { flag: 'a', mode: 0o600 });
    replaceFile(path, before.includes('\r\n') ? after.replaceAll('\n', '\r\n') : after);
  });
}

function render(path: string, document: Document): string {
  try {
    return document.toString({ lineWidth: 0 });
  } catch (error) {
    throw new InputError(`${path} can't be changed that way: ${errorMessage(error)}`, 'Edit it by hand.');
  }
}

/** The map at `keys`, made if it is missing or if the key has nothing under it. */
function mapAt(document: Document, keys: readonly string[]): YAMLMap {
  const existing = document.getIn(keys, true);
  if (isMap(existing)) {
    if (existing.items.length === 0) existing.flow = false;
    return existing;
  }
  if (isNode(existing) && !isScalar(existing)) {
    throw new InputError(
      `${keys.join('.')} is a YAML alias, so a change would reach further`,
      'Edit the config by hand.',
    );
  }
  const map = new YAMLMap();
  if (isScalar(existing)) map.commentBefore = joinComments(existing.commentBefore, existing.comment);
  const key = keys.at(-1);
  if (key === undefined) document.contents = map;
  else mapAt(document, keys.slice(0, -1)).set(document.createNode(key), map);
  return map;
}

function joinComments(...comments: (string | null | undefined)[]): string | undefined {
  return comments.filter(Boolean).join('\n') || undefined;
}
