import type { Context } from '../context.ts';
import { applyPatch } from '../patch/apply.ts';
import { withUsersTree } from '../patch/users-tree.ts';
import { sandboxFor } from './candidate.ts';
import { runGate } from './gate.ts';
import type { GateReport } from './report.ts';
import type { GateRequest } from './request.ts';

/** Judges a patch in a workspace, with the user's files as its base. The settings are theirs, whatever it does to them. */
export async function gatePatch(context: Context, request: GateRequest, patch: Buffer): Promise<GateReport> {
  const options = { installs: true, sandbox: await sandboxFor(context, request), signal: request.signal };
  return withUsersTree(context, options, async ({ tree: base, head, pool }) => {
    const tree = await applyPatch(pool.store, base, patch);
    return runGate(context, { ...request, base, displacedChecks: [], submitted: { pool, head, tree } });
  });
}
