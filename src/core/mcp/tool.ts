import type { ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import type { Policy } from '../config/vocabulary.ts';
import type { IndexEvent } from '../indexing/events.ts';
import type { Approver } from '../models/types.ts';
import type { GateEvent } from '../qa/request.ts';
import type { Context } from '../context.ts';

/** What the person who started the server allows of the agents that it starts. No tool's argument changes it. */
export interface Grants {
  /** In place of each agent's configured policy. */
  policy?: Policy;
  timeoutMs?: number;
  maxDepth: number;
}

/** What one call of a tool has to work with. */
export interface ToolContext {
  context: Context;
  grants: Grants;
  /** The client's name for itself, such as `claude-code`. */
  caller: string;
  /** Asks the person behind the client, if the client can do that. */
  approve: Approver | undefined;
  signal: AbortSignal;
  onEvent: (event: IndexEvent | GateEvent) => void;
}

/** The hints by which a client decides whether to ask before a call. */
export const EFFECTS = {
  /** The index may be refreshed, but that is derived from the files. */
  reads: { readOnlyHint: true, openWorldHint: false },
  records: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  /** It runs the project's commands or an agent, which can do anything. */
  runs: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
} satisfies Record<string, ToolAnnotations>;

/** Text for the calling model. `failed` says that what it asked for was not done. */
export type ToolResult = string | { failed: string };

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  title: string;
  description: string;
  effect: keyof typeof EFFECTS;
  input: Input;
  run(input: z.output<Input>, call: ToolContext): ToolResult | Promise<ToolResult>;
}

/** An unknown argument is refused, so that a model which invents one learns that it had no effect. */
export function defineTool<Shape extends z.ZodRawShape>(
  tool: Omit<Tool<z.ZodObject<Shape>>, 'input'> & { input: Shape },
): Tool {
  return { ...tool, input: z.strictObject(tool.input) };
}

/** An argument that is text, and not blank. */
export function words(description: string, maxLength = 100_000) {
  return z.string().trim().min(1).max(maxLength).describe(description);
}
