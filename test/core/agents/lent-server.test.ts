import { expect, test } from 'vitest';
import { lentToolOf } from '../../../src/core/agents/lent-server.ts';

test.each([
  ['Claude Code', { kind: 'other', title: 'mcp__polaris__search_code' }],
  ['Codex', { kind: 'execute', title: 'polaris: search_code', _meta: { is_mcp_tool_call: true } }],
  ['Gemini CLI', { kind: 'other', title: 'search_code(query: a)', toolCallId: 'mcp_polaris_search_code__call_0' }],
  ['Qwen Code', { kind: 'read', title: '{"query":"a"}', _meta: { toolName: 'mcp__polaris__search_code' } }],
  ['OpenCode', { kind: 'other', title: 'polaris_search_code' }],
])('a call to a lent tool is known as %s sends it', (_, call) => {
  expect(lentToolOf({ toolCallId: '1', ...call })).toBe('search_code');
});

test.each([
  { kind: 'execute', title: 'mcp__polaris__search_code' },
  { kind: 'execute', title: 'polaris: search_code' },
  { kind: 'edit', title: 'polaris_search_code' },
  { kind: 'edit', title: 'mcp__polaris__search_code' },
  { kind: 'other', title: 'mcp__github__search_code' },
  { kind: 'other', title: 'mcp__polaris__delegate_task' },
])('$kind "$title" is not taken for a lent tool', (call) => {
  expect(lentToolOf({ toolCallId: '1', ...call })).toBeUndefined();
});
