import { isUtf8 } from 'node:buffer';
import { statSync } from 'node:fs';
import { relative } from 'node:path';
import { RequestError } from '@agentclientprotocol/sdk';
import { replaceWorkFile } from '../git/work-file.ts';
import type { Turn } from '../models/turn.ts';
import { mayReach } from '../sandbox/bounds.ts';
import { readBytes } from '../text/files.ts';
import { MB } from '../text/units.ts';
import { actionOf, type Activity } from './activity.ts';
import type { Listener } from './connection.ts';
import { confine } from './files.ts';
import type { PermissionHandler } from './permissions.ts';
import { lentToolOf } from './lent-server.ts';
import type { Placement } from './placement.ts';

const MAX_FILE_BYTES = 16 * MB;
const INVALID_PARAMS = -32602;

/** The protocol carries text, so such a file would come back with other bytes than it left with. */
const NOT_UTF8 = 'not UTF-8 text; use a command that keeps its bytes, such as sed';

/** Serves the agent for one turn. */
export function listenerFor(
  turn: Turn,
  activity: Activity,
  permissions: PermissionHandler,
  place: Placement,
): Listener {
  const { folder, equipped, bounds } = place;
  function refuse(kind: 'read' | 'edit', path: string, reason: string): never {
    turn.emit({ type: 'permission', title: `${path} (${reason})`, kind, allowed: false });
    throw new RequestError(INVALID_PARAMS, `Polaris refused ${path}: ${reason}`);
  }
  function locate(kind: 'read' | 'edit', path: string): string {
    const real = (equipped && confine(folder, path)) || refuse(kind, path, 'outside the working folder');
    if (!bounds || mayReach(bounds, folder, real, kind)) return real;
    return refuse(kind, path, "out of the sandbox's bounds; see sandbox.write and sandbox.hide");
  }

  return {
    heard: () => turn.heard(),
    update: ({ update }) => activity.follow(update),

    async permit({ toolCall, options }, signal) {
      const call = activity.merge(toolCall);
      return { outcome: await permissions.answer(actionOf(call), lentToolOf(call) !== undefined, options, signal) };
    },

    read({ path, line, limit }) {
      const bytes = readBytes(locate('read', path), MAX_FILE_BYTES);
      if (!bytes) throw RequestError.resourceNotFound(path);
      if (!isUtf8(bytes)) refuse('read', path, NOT_UTF8);
      const lines = bytes.toString().split(/(?<=\n)/);
      const start = Math.max((line ?? 1) - 1, 0);
      return { content: lines.slice(start, start + (limit ?? lines.length)).join('') };
    },

    write({ path, content }) {
      const real = locate('edit', path);
      const shown = relative(folder, real);
      if (statSync(real, { throwIfNoEntry: false })?.isFile() === false) refuse('edit', shown, 'not a regular file');
      // An agent that read the file by itself has lost those bytes too.
      const old = readBytes(real, MAX_FILE_BYTES);
      if (old && !isUtf8(old)) refuse('edit', shown, NOT_UTF8);
      if (!permissions.spendWrite(real)) refuse('edit', shown, 'no edit was approved');
      replaceWorkFile(folder, real, content);
    },
  };
}
