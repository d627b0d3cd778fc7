import type { McpServer, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { installedFile } from '../installation.ts';
import { baseEnvironment } from './environment.ts';
import { LENT_SERVER, LENT_TOOLS } from './lent-tools.ts';

export function lentServer(): McpServer {
  return {
    name: LENT_SERVER,
    command: process.execPath,
    args: [installedFile('bin/polaris-mcp'), '--read-only'],
    env: Object.entries(baseEnvironment()).map(([name, value]) => ({ name, value })),
  };
}

/** The lent tool that a call is to, if any. */
export function lentToolOf(call: ToolCallUpdate): string | undefined {
  return LENT_TOOLS.find((tool) => call.kind !== 'execute' && call.title === `mcp__${LENT_SERVER}__${tool}`);
}
