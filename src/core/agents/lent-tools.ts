/** The name under which agents are given Polaris's MCP server. */
export const LENT_SERVER = 'polaris';

/** What `polaris-mcp --read-only` offers. They change nothing, so policies `read` and `ask` allow them unasked. */
export const LENT_TOOLS = [
  'search_code',
  'find_callers',
  'find_callees',
  'file_outline',
  'index_status',
  'read_plan',
  'read_notes',
  'route_task',
] as const;
