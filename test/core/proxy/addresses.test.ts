import { expect, test } from 'vitest';
import { redirected, upstreamOf } from '../../../src/core/proxy/addresses.ts';

test.each([undefined, '', ' '])("with ANTHROPIC_BASE_URL %j, the upstream is Anthropic's", (ANTHROPIC_BASE_URL) => {
  expect(upstreamOf({ ANTHROPIC_BASE_URL }).href).toBe('https://api.anthropic.com/');
});

test.each(['localhost:8080', 'ftp://example.com', 'http://', 'https://me:secret@'])(
  '%s is refused, unquoted',
  (address) => {
    expect(() => upstreamOf({ ANTHROPIC_BASE_URL: address })).toThrow(
      /^ANTHROPIC_BASE_URL is not an http or https address$/,
    );
  },
);

test('tool search stays as it would have been without the proxy', () => {
  expect(redirected({}, 1234)).toEqual({ ANTHROPIC_BASE_URL: 'http://127.0.0.1:1234', ENABLE_TOOL_SEARCH: 'true' });
  expect(redirected({ ENABLE_TOOL_SEARCH: 'false' }, 1234).ENABLE_TOOL_SEARCH).toBe('false');
  expect(redirected({ ANTHROPIC_BASE_URL: 'https://example.com' }, 1234).ENABLE_TOOL_SEARCH).toBeUndefined();
});

test.each([
  [undefined, '127.0.0.1'],
  ['.example.com', '.example.com,127.0.0.1'],
  ['*', '*'],
])('behind a proxy server, NO_PROXY %j becomes %j', (NO_PROXY, wanted) => {
  expect(redirected({ https_proxy: 'http://example.com', NO_PROXY }, 1)).toMatchObject({
    NO_PROXY: wanted,
    no_proxy: wanted,
  });
});
