import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { asExpected, errorMessage, Interrupted } from '../errors.ts';
import { clip } from '../text/clip.ts';
import { openContext, type Context } from '../context.ts';
import { clientApprover } from './approver.ts';
import { MAX_TOKENS } from './budget.ts';
import { ProgressReporter, type Request } from './progress.ts';
import type { Grants, ToolResult, ToolContext } from './tool.ts';

/** What all of a server's calls share. */
export interface ServerContext {
  /** A real path in the project. */
  folder: string;
  grants: Grants;
  onBug: (error: unknown) => void;
  /** The client sent something that is not MCP. */
  onBadMessage: (error: Error) => void;
}

interface Exchange {
  server: Server;
  request: Request;
  /** What ends the call, beside the client's cancelling it. */
  stops: readonly AbortSignal[];
}

/** Runs a tool. Whatever goes wrong becomes a result, which the calling model can read and act on. */
export async function answerCall(
  run: (call: ToolContext) => ToolResult | Promise<ToolResult>,
  { server, request, stops }: Exchange,
  { folder, grants, onBug }: ServerContext,
): Promise<CallToolResult> {
  const signal = AbortSignal.any([...stops, asInterruption(request.signal)]);
  const progress = new ProgressReporter(request, onBug);
  let context: Context | undefined;
  try {
    // A server lives as long as an editor does, so each call reads the config and opens the history anew.
    context = await openContext(folder);
    const reply = await run({
      context,
      grants,
      caller: server.getClientVersion()?.name || 'mcp',
      approve: clientApprover(server, progress.onEvent),
      signal,
      onEvent: progress.onEvent,
    });
    return resultOf(reply, progress.warnings);
  } catch (error) {
    const expected = asExpected(signal.aborted ? signal.reason : error);
    if (!expected) onBug(error);
    const lines = expected ? [expected.message, expected.advice ?? []] : [`a bug in Polaris: ${errorMessage(error)}`];
    return resultOf({ failed: lines.flat().join('\n') }, progress.warnings);
  } finally {
    progress.end();
    context?.close();
  }
}

function resultOf(reply: ToolResult, warnings: ReadonlySet<string>): CallToolResult {
  const isError = typeof reply !== 'string';
  const text = [isError ? reply.failed : reply, ...[...warnings].map((warning) => `Warning: ${warning}`)].join('\n\n');
  return { content: [{ type: 'text', text: clip(text, 4 * MAX_TOKENS) }], isError };
}

/** The SDK aborts with the client's own words as the reason, where the core expects an error. */
function asInterruption(cancelled: AbortSignal): AbortSignal {
  const controller = new AbortController();
  const interrupt = () => controller.abort(new Interrupted('SIGINT'));
  if (cancelled.aborted) interrupt();
  cancelled.addEventListener('abort', interrupt);
  return controller.signal;
}
