import { expect, test } from 'vitest';
import { Activity } from '../../../src/core/agents/activity.ts';
import { lentToolOf } from '../../../src/core/agents/lent-server.ts';

test.each([
  ['Claude Code', { kind: 'other', title: 'polaris: search_code', name: 'mcp__polaris__search_code' }],
  ['an older Claude Code', { kind: 'other', title: 'mcp__polaris__search_code' }],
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
  { kind: 'think', title: 'mcp__polaris__search_code', name: 'Agent' },
  { kind: 'other', title: 'polaris_search_code', name: 'Skill' },
  { kind: 'edit', title: 'polaris_search_code' },
  { kind: 'edit', title: 'mcp__polaris__search_code' },
  { kind: 'other', title: 'mcp__github__search_code' },
  { kind: 'other', title: 'mcp__polaris__delegate_task' },
])('$kind "$title" is not taken for a lent tool', (call) => {
  expect(lentToolOf({ toolCallId: '1', ...call })).toBeUndefined();
});

test("a request's own _meta does not hide what the call's said", () => {
  const activity = new Activity();
  activity.merge({ toolCallId: '1', title: 'polaris: search_code', _meta: { is_mcp_tool_call: true } });
  expect(lentToolOf(activity.merge({ toolCallId: '1', _meta: { other: 1 } }))).toBe('search_code');
});
