import { once } from 'node:events';
import { hostname } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { checkAgent } from '../agents/check.ts';
import { enabledAgents } from '../agents/registry.ts';
import { asExpected, errorMessage, Interrupted } from '../errors.ts';
import type { GateEvent } from '../qa/request.ts';
import { SECOND } from '../text/units.ts';
import type { Context } from '../context.ts';
import { FarSide } from './far-side.ts';
import type { Output } from './host.ts';
import {
  type AgentCheckup,
  type Greeting,
  HEARTBEAT,
  PROTOCOL,
  type Request,
  type ToCoordinator,
  toSent,
  type ToWorker,
  toWorker,
} from './messages.ts';
import { Wire } from './wire.ts';

const GREET_EVERY = 2 * SECOND;

/** The far end of a launch: it does what the coordinator asks until its input ends. It moves no task and no branch. */
export async function serve(input: Readable, output: Writable, interruption: AbortSignal): Promise<void> {
  const ender = new AbortController();
  const signal = AbortSignal.any([interruption, ender.signal]);
  const end = () => ender.abort(new Interrupted('SIGHUP'));
  const silence = setTimeout(end, HEARTBEAT.patienceMs);
  let side: FarSide | undefined;
  let hasHeard = false;
  let working = Promise.resolve();

  async function obey(message: ToWorker): Promise<void> {
    if (message.type === 'open') {
      clearInterval(greeter);
      side = await FarSide.open(
        message.opening,
        signal,
        (text) => void wire.send({ type: 'event', event: { type: 'warning', message: text } }),
      );
    } else if (message.type === 'objects') await side?.objects.receive(message, { isStrict: false });
    else if (message.type === 'request' && side) await wire.send(await answer(message.request, side, wire, signal));
  }
  function report(error: unknown): Promise<void> | void {
    const expected = asExpected(error);
    // A launch that is being ended must look lost, and not failed.
    if (expected && !signal.aborted) return wire.send({ type: 'failure', failure: toSent(expected) });
    ender.abort(error);
  }
  const wire: Wire<ToCoordinator | Greeting> = new Wire(
    input,
    output,
    (message) => {
      hasHeard = true;
      silence.refresh();
      working = working.then(() => (signal.aborted ? undefined : obey(toWorker.parse(message)))).catch(report);
    },
    end,
  );
  // kubectl may attach after the first line has been printed.
  const greet = () => void wire.send({ type: 'hello', protocol: PROTOCOL, host: hostname() }, { isGreeting: true });
  const greeter = setInterval(greet, GREET_EVERY);
  greet();

  await once(signal, 'abort');
  clearInterval(greeter);
  clearTimeout(silence);
  if (input.readableEnded && !hasHeard) await wire.send({ type: 'unheard' });
  await working;
  await side?.close();
  input.destroy();
  if (!(signal.reason instanceof Interrupted) || interruption.aborted) throw signal.reason;
}

async function answer(
  request: Request,
  side: FarSide,
  wire: Wire<ToCoordinator>,
  signal: AbortSignal,
): Promise<ToCoordinator> {
  if (request.kind === 'checkup') return { type: 'checkup', agents: await checkAgents(side.context, signal) };
  const onEvent = (event: GateEvent) => void wire.send({ type: 'event', event });
  if (request.kind === 'gate') {
    const report = await side.host.gate(await side.withOwnHead(request.files), { ...request.demands, signal, onEvent });
    // The coordinator needs to know only that there were tests, and which failed.
    const checks = report.checks.map(({ ledger, ...check }) => ({
      ...check,
      ledger: ledger && {
        ...ledger,
        tests: ledger.tests.filter(({ status }, index) => status === 'failed' || index === 0),
      },
    }));
    return { type: 'report', report: { ...report, checks } };
  }

  const { assignment, call } = request;
  const send = async (output: Output) => {
    await side.objects.send([output.tree], (piece) => wire.send(piece));
    await wire.send({ type: 'output', output: { ...output, fork: undefined } });
  };
  const onOutput = assignment.name === undefined ? undefined : send;
  return {
    type: 'answer',
    answer: await side.host.turn(await side.withOwnHead(assignment), { ...call, signal, onEvent }, onOutput),
  };
}

async function checkAgents({ config }: Context, signal: AbortSignal): Promise<AgentCheckup[]> {
  const results: AgentCheckup[] = [];
  for (const agent of enabledAgents(config)) {
    const error = await checkAgent(agent, signal).then(() => null, errorMessage);
    results.push({ name: agent.name, error });
  }
  return results;
}
