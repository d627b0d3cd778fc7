import { InputError } from '../errors.ts';

export const LOOPBACK = '127.0.0.1';
const ANTHROPIC = 'https://api.anthropic.com';

/** Where the command would have sent its requests. */
export function upstreamOf(env: NodeJS.ProcessEnv): URL {
  const address = env.ANTHROPIC_BASE_URL?.trim() || ANTHROPIC;
  if (/^https?:\/\//i.test(address) && URL.canParse(address)) return new URL(address);
  // The value is not quoted, since an address may hold a password.
  throw new InputError(
    'ANTHROPIC_BASE_URL is not an http or https address',
    `Fix it, or unset it to use ${ANTHROPIC}.`,
  );
}

/** The command's environment, pointed at the proxy and otherwise made to behave as it would have. */
export function redirected(env: NodeJS.ProcessEnv, port: number): NodeJS.ProcessEnv {
  const exempt = env.no_proxy || env.NO_PROXY;
  // A company's proxy server can't reach this machine's loopback.
  const noProxy = exempt === '*' ? exempt : [exempt, LOOPBACK].filter(Boolean).join(',');
  return {
    // Claude Code turns its tool search off behind any address but Anthropic's, which would cost tokens.
    ...(upstreamOf(env).origin === ANTHROPIC && { ENABLE_TOOL_SEARCH: 'true' }),
    ...env,
    ...(Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name)) && {
      no_proxy: noProxy,
      NO_PROXY: noProxy,
    }),
    ANTHROPIC_BASE_URL: `http://${LOOPBACK}:${port}`,
  };
}
