import { defineCommand, type Invocation } from '../cli/command.ts';
import { text, toggle } from '../cli/flags.ts';
import { InputError } from '../core/errors.ts';
import { formatCost, formatTokens, type UsageTotals } from '../core/report/usage-totals.ts';
import { plural } from '../core/text/units.ts';
import { openContext } from '../core/context.ts';

const FLAGS = {
  cache: toggle('Replay an identical successful request, until cache_ttl (1h) passes or the code changes.'),
  name: text('NAME', "The agent's name in polaris-usage. By default it is the command's."),
  quiet: { ...toggle('Print no summary.'), alias: 'q' },
};

export default defineCommand(
  {
    summary: "meter one command's model API traffic",
    usage: ['[OPTION…] -- COMMAND [ARGUMENT…]'],
    description: [
      "Runs COMMAND with ANTHROPIC_BASE_URL set to a loopback port, and forwards what comes there to the address that the variable held before, else to Anthropic's. Each call's tokens, sizes, latency and cost go to the history that polaris-usage shows.",
      'Bytes, errors and aborts pass through unchanged. COMMAND keeps the terminal and gets the signals, and the port closes when it ends. No key or prompt is stored, and no TLS is intercepted.',
      "To meter one of Polaris's own agents, give it proxy: true in your config. Its turns then carry the measured figures, and are counted once.",
    ],
    flags: FLAGS,
    examples: [
      ['polaris-proxy -- claude', 'Meter a session of Claude Code.'],
      ['polaris-proxy --cache -- python3 evaluate.py', 'Pay once for the requests that a script repeats.'],
    ],
    environment: {
      ANTHROPIC_BASE_URL: 'Where requests are forwarded to.',
      'HTTPS_PROXY, NO_PROXY': 'The proxy server through which an https address is reached.',
    },
    files: {
      '.polaris/history.db': 'Calls and cached replies. Outside a project it is in $XDG_STATE_HOME/polaris.',
    },
    exits: {
      ok: "COMMAND succeeded. Once it has started, the exit code is always its own, or 128 plus its signal's number.",
      unavailable: 'COMMAND could not be started.',
    },
  },
  run,
);

async function run({ flags, words, terminal, signal }: Invocation<typeof FLAGS>): Promise<number> {
  const [command, ...args] = words;
  if (!command) throw new InputError('no command was given', 'Put it after --, as in: polaris-proxy -- claude');
  const [context, { runBehindProxy }] = await Promise.all([openContext(), import('../core/proxy/proxy.ts')]);
  signal.throwIfAborted();
  const { exitCode, summary } = await runBehindProxy(context, { command, args, name: flags.name, cache: flags.cache });

  // Nothing is printed until now, since the command may have been drawing on the terminal.
  for (const trouble of summary?.troubles ?? []) terminal.warn(`not every call was recorded: ${trouble}`);
  if (summary?.requests === 0) {
    terminal.warn(`no request came through. ${command} may ignore ANTHROPIC_BASE_URL, or override it in its settings.`);
  } else if (summary && !flags.quiet) terminal.note(`polaris-proxy: ${describe(summary.totals)}`);
  return exitCode;
}

function describe(totals: UsageTotals): string {
  const { calls, cacheHits, failedCalls, inputTokens, outputTokens } = totals;
  if (calls === 0) return 'requests came through, but none was a call to /v1/messages';
  const remarks = [cacheHits && `${cacheHits} from the cache`, failedCalls && `${failedCalls} failed`].filter(Boolean);
  return [
    plural(calls, 'call') + (remarks.length > 0 ? ` (${remarks.join(', ')})` : ''),
    `${formatTokens(totals, inputTokens)} tokens in`,
    `${formatTokens(totals, outputTokens)} out`,
    `API-equivalent estimate ${formatCost(totals)}`,
  ].join(', ');
}
