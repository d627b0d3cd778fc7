import type { McpServer, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { installedFile } from '../installation.ts';
import { innerVariables } from '../sandbox/macos.ts';
import { isMac } from '../sandbox/platform.ts';
import { baseEnvironment } from './environment.ts';
import { LENT_SERVER, LENT_TOOLS } from './lent-tools.ts';

/** In a sandbox the user's config is hidden, and the agent's own environment names the one to use. */
export function lentServer(isSandboxed: boolean): McpServer {
  return {
    name: LENT_SERVER,
    command: process.execPath,
    args: [installedFile('bin/polaris-mcp'), '--read-only'],
    env: Object.entries({ ...baseEnvironment(), ...(isSandboxed && isMac() && innerVariables()) })
      .filter(([name]) => !isSandboxed || !/^(?:POLARIS_CONFIG|TMPDIR|\w+_proxy)$/i.test(name))
      .map(([name, value]) => ({ name, value })),
  };
}

const CHANGING = new Set(['edit', 'delete', 'move', 'execute']);

/**
 * How each agent shows that a call is to an MCP tool, since ACP has no field for that. A tool's name is the agent's own
 * word. A title may be whatever the model wrote, so it counts only for a call that has no name, and with more to go on.
 */
const SIGNS: Record<string, (call: ToolCallUpdate, tool: string) => boolean> = {
  claude: ({ name }, tool) => name === `mcp__${LENT_SERVER}__${tool}`,
  olderClaude: ({ name, kind, title }, tool) =>
    !name && !CHANGING.has(kind ?? '') && title === `mcp__${LENT_SERVER}__${tool}`,
  codex: ({ _meta, title }, tool) => _meta?.is_mcp_tool_call === true && title === `${LENT_SERVER}: ${tool}`,
  gemini: ({ kind, toolCallId }, tool) => kind === 'other' && toolCallId.startsWith(`mcp_${LENT_SERVER}_${tool}__`),
  qwen: ({ _meta }, tool) => _meta?.toolName === `mcp__${LENT_SERVER}__${tool}`,
  opencode: ({ name, kind, title }, tool) => kind === 'other' && (name ?? title) === `${LENT_SERVER}_${tool}`,
};

/** The lent tool that a call is to, if any. */
export function lentToolOf(call: ToolCallUpdate): string | undefined {
  return LENT_TOOLS.find((tool) => Object.values(SIGNS).some((shows) => shows(call, tool)));
}
