import { once } from 'node:events';
import { hostname } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { checkAgent } from '../agents/check.ts';
import { enabledAgents } from '../agents/registry.ts';
import { asExpected, errorMessage, Interrupted } from '../errors.ts';
import { GitError } from '../git/git.ts';
import { callModel } from '../models/call.ts';
import { runGate } from '../qa/gate.ts';
import type { GateEvent } from '../qa/request.ts';
import { SECOND } from '../text/units.ts';
import type { Context } from '../context.ts';
import { Camp } from './camp.ts';
import {
  type AgentCheckup,
  type Errand,
  type Greeting,
  HEARTBEAT,
  PROTOCOL,
  type ToCoordinator,
  toSent,
  type ToWorker,
  toWorker,
} from './messages.ts';
import { Wire } from './wire.ts';

const GREET_EVERY = 2 * SECOND;
const SEND_WORK_EVERY = 10 * SECOND;

/** The far end of a launch: it does what the coordinator asks until its input ends. It moves no task and no branch. */
export async function serve(input: Readable, output: Writable, interruption: AbortSignal): Promise<void> {
  const ender = new AbortController();
  const signal = AbortSignal.any([interruption, ender.signal]);
  const end = () => ender.abort(new Interrupted('SIGHUP'));
  const silence = setTimeout(end, HEARTBEAT.patienceMs);
  let camp: Camp | undefined;
  let hasHeard = false;
  let working = Promise.resolve();

  async function obey(message: ToWorker): Promise<void> {
    if (message.type === 'open') {
      clearInterval(greeter);
      camp = await Camp.open(message.opening);
    } else if (message.type === 'objects') await camp?.objects.receive(message, { isStrict: false });
    else if (message.type === 'errand' && camp) await wire.send(await runErrand(message.errand, camp, wire, signal));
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
  await camp?.remove();
  input.destroy();
  if (!(signal.reason instanceof Interrupted) || interruption.aborted) throw signal.reason;
}

async function runErrand(
  errand: Errand,
  camp: Camp,
  wire: Wire<ToCoordinator>,
  signal: AbortSignal,
): Promise<ToCoordinator> {
  const { context } = camp;
  const folder = context.root;
  if (errand.kind === 'checkup') return { type: 'checkup', agents: await checkAgents(context, signal) };
  const onEvent = (event: GateEvent) => void wire.send({ type: 'event', event });
  const base = await camp.show(errand.files, signal, (message) => onEvent({ type: 'warning', message }));
  if (errand.kind === 'gate') {
    await camp.removeStrays();
    const report = await runGate(context, { ...errand.request, folder, base, signal, onEvent });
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

  let sent = errand.files.tree;
  let sending = Promise.resolve();
  const sendWork = async () => {
    const tree = await camp.snapshot(errand.files);
    if (tree === sent) return;
    await camp.objects.send([tree], (piece) => wire.send(piece));
    await wire.send({ type: 'work', tree: (sent = tree) });
  };
  // Files may come and go under git as the agent works. The last sending is the one that counts.
  const timer = setInterval(() => {
    sending = sending.then(sendWork).catch(unlessGit);
  }, SEND_WORK_EVERY);
  try {
    return { type: 'answer', answer: await callModel(context, { ...errand.request, folder, signal, onEvent }) };
  } finally {
    clearInterval(timer);
    await sending;
    await sendWork();
  }
}

function unlessGit(error: unknown): void {
  if (!(error instanceof GitError)) throw error;
}

async function checkAgents({ config }: Context, signal: AbortSignal): Promise<AgentCheckup[]> {
  const results: AgentCheckup[] = [];
  for (const agent of enabledAgents(config)) {
    const error = await checkAgent(agent, signal).then(() => null, errorMessage);
    results.push({ name: agent.name, error });
  }
  return results;
}
