export const EDITOR_NAMES = ['claude', 'vscode', 'cursor', 'zed', 'jetbrains'] as const;
export type EditorName = (typeof EDITOR_NAMES)[number];

export interface Editor {
  /** The project's file in which the editor looks for MCP servers. */
  settings: string;
  /** The key that holds them there. */
  key: string;
  server: object;
  /** The file of standing instructions that its agent reads. */
  instructions: 'CLAUDE.md' | 'AGENTS.md';
  /** What a person must still do. */
  next: string;
}

export const SERVER_NAME = 'polaris';
export const SERVER_COMMAND = 'polaris-mcp';

const PLAIN = { command: SERVER_COMMAND, args: [] };
const TYPED = { type: 'stdio', ...PLAIN };

export const EDITORS: Record<EditorName, Editor> = {
  claude: {
    settings: '.mcp.json',
    key: 'mcpServers',
    server: TYPED,
    instructions: 'CLAUDE.md',
    next: 'Claude Code asks you to approve the server when it next starts here.',
  },
  vscode: {
    settings: '.vscode/mcp.json',
    key: 'servers',
    server: TYPED,
    instructions: 'AGENTS.md',
    next: 'In VS Code, start it from "MCP: List Servers".',
  },
  cursor: {
    settings: '.cursor/mcp.json',
    key: 'mcpServers',
    server: TYPED,
    instructions: 'AGENTS.md',
    next: 'In Cursor, switch it on in the list of MCP servers.',
  },
  zed: {
    settings: '.zed/settings.json',
    key: 'context_servers',
    server: { ...PLAIN, env: {} },
    instructions: 'AGENTS.md',
    next: "In Zed, see that it is running in the Agent Panel's settings.",
  },
  jetbrains: {
    settings: '.junie/mcp/mcp.json',
    key: 'mcpServers',
    server: PLAIN,
    instructions: 'AGENTS.md',
    next: 'Junie reads .junie/mcp/mcp.json. For AI Assistant, paste that file into Settings | Tools | AI Assistant | Model Context Protocol (MCP).',
  },
};
