import { basename } from 'node:path';
import { METER_VARIABLE, reportToMeter } from '../agents/meter.ts';
import { errorMessage } from '../errors.ts';
import { priceCall } from '../models/price.ts';
import { runAttached } from '../process/attached.ts';
import { addBill, addCall, noUsage, type UsageTotals } from '../report/usage-totals.ts';
import { recordCall } from '../store/history/calls.ts';
import type { Context } from '../context.ts';
import { redirected, upstreamOf } from './addresses.ts';
import { startServer } from './server.ts';

export interface ProxyRequest {
  command: string;
  args: readonly string[];
  /** The agent's name in the history. By default it is the command's. */
  name?: string | undefined;
  cache: boolean;
}

export interface ProxyRun {
  exitCode: number;
  /** Missing when the command is one of Polaris's agents, whose turn accounts for its calls. */
  summary?: { requests: number; totals: UsageTotals; troubles: string[] };
}

/** Runs a command with its model API traffic going through a server that lives as long as it does. */
export async function runBehindProxy(context: Context, request: ProxyRequest): Promise<ProxyRun> {
  const { command, args, name = basename(command), cache } = request;
  const { [METER_VARIABLE]: meter, ...env } = process.env;
  const upstream = upstreamOf(env);
  // A history that can't be opened should stop the command before it costs anything.
  if (!meter || cache) context.history();

  const totals = noUsage();
  const troubles = new Set<string>();
  const server = await startServer({
    upstream,
    cache: cache ? context : undefined,
    async onCall({ surcharges, ...measured }, latencyMs) {
      const costUsd = await priceCall({ ...measured, surcharges });
      const call = { ...measured, agent: name, stage: 'proxy', latencyMs, costUsd };
      addCall(totals, call);
      addBill(totals, { pricedUsd: costUsd ?? 0, unpricedCalls: Number(costUsd === undefined) });
      if (meter) reportToMeter(meter, call);
      else recordCall(context.history(), call);
    },
    onTrouble: (error) => troubles.add(errorMessage(error)),
  });

  let exitCode: number;
  let requests: number;
  try {
    exitCode = await runAttached({ command, args, cwd: context.cwd, env: redirected(env, server.port) });
  } finally {
    requests = await server.close();
  }
  return { exitCode, summary: meter ? undefined : { requests, totals, troubles: [...troubles] } };
}
