import { UnavailableError } from '../errors.ts';
import { faultOfStatus, faultOfWords, waitInWords } from '../models/faults.ts';
import { type Fault, ModelError } from '../models/types.ts';
import type { Exit } from '../process/child.ts';
import { oneLine } from '../text/printable.ts';
import { PRESETS } from './presets.ts';
import type { Agent } from './registry.ts';
import { faultOfTyped, type TypedFailure } from './typed-failure.ts';

const AUTH_REQUIRED = -32000;
const SHOWN_LINES = 8;

export function notInstalled(agent: Agent): ModelError {
  const message = `${agent.name} is not installed: ${agent.command} was not found`;
  return new ModelError('missing', message, installAdvice(agent));
}

export function installAdvice({ preset, settings }: Agent): string {
  return preset && !settings.command
    ? `Install it: ${PRESETS[preset].install}`
    : 'Install it, or fix its command in the config.';
}

export function noAgent(): UnavailableError {
  return new UnavailableError(
    'no agent is installed',
    `See polaris-agents list, or install one: ${PRESETS.claude.install}`,
  );
}

export interface RpcError {
  code: number;
  message: string;
  data?: unknown;
}

/** The `errorKind` in the data of Claude Code's errors. */
const KINDS: Record<string, Fault> = {
  rate_limit: 'rate_limit',
  billing_error: 'rate_limit',
  overloaded: 'outage',
  server_error: 'outage',
  no_result: 'outage',
  authentication_failed: 'signed_out',
};

/** The agent answered a request with an error. */
export function errorReply(agent: Agent, { code, message, data }: RpcError): ModelError {
  const words = `${message}\n${JSON.stringify(data) ?? ''}`.slice(0, 10_000);
  const kind = KINDS[/"errorKind":"(\w+)"/.exec(words)?.[1] ?? ''];
  const said = faultOfWords(words);
  if (said === 'context_full') return failure(agent, said, words);
  // JSON-RPC libraries also use ACP's code for sign-in as their general one, so the words come before it.
  const fault = faultOfStatus(code) ?? (said === 'outage' ? said : kind) ?? said;
  return failure(agent, fault ?? (code === AUTH_REQUIRED ? 'signed_out' : 'failed'), words);
}

export function typedFailure(agent: Agent, typed: TypedFailure): ModelError {
  const words = [typed.title, typed.details].filter(Boolean).join('\n').slice(0, 10_000);
  return failure(agent, faultOfTyped(typed, faultOfWords(words)), words);
}

export function failure(agent: Agent, fault: Fault, words: string): ModelError {
  const wait = fault === 'signed_out' ? undefined : waitInWords(words);
  const message = `${agent.name} ${HEADLINES[fault] ?? 'failed'}: ${oneLine(words, 500)}`;
  return new ModelError(fault, message, adviceOn(agent, fault), wait);
}

/** The agent's process ended while it owed a reply. */
export function ended(agent: Agent, { code, signal }: Exit, stderr: string): ModelError {
  const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
  // Node signs its report of a crash. Most agents no longer run on 20, and not all of them declare that.
  const isOldNode = Number(/^Node\.js v(\d+)\./m.exec(stderr)?.[1]) < 22;
  const advice = isOldNode ? 'It may need Node 22 or later. Put one first on PATH.' : undefined;
  return new ModelError('crashed', `${agent.name} ${how} before it answered${quote(stderr)}`, advice);
}

export function protocolBreach(agent: Agent, problem: string, stderr = ''): ModelError {
  const advice = `Check that \`${[agent.command, ...agent.args].join(' ')}\` speaks version 1 of the Agent Client Protocol.`;
  return new ModelError('protocol', `${agent.name} ${problem}${quote(stderr)}`, advice);
}

const HEADLINES: Partial<Record<Fault, string>> = {
  signed_out: 'is not signed in',
  rate_limit: 'is rate-limited',
  outage: "can't reach its model",
  context_full: 'has no room for this conversation',
};

function adviceOn({ name, preset, settings }: Agent, fault: Fault): string | undefined {
  if (fault === 'rate_limit' || fault === 'outage') return 'Try again later, or use another agent.';
  if (fault !== 'signed_out') return undefined;
  const key = preset && PRESETS[preset].keys?.find((each) => process.env[each] && !settings.pass_env?.includes(each));
  const orKey = key ? `\nOr pass it your key: polaris-agents add ${name} --pass-env ${key}` : '';
  return preset
    ? `Sign in by running: ${PRESETS[preset].signIn}${orKey}`
    : 'Sign in with its own command, or give it a key with env or pass_env in the config.';
}

function quote(stderr: string): string {
  const lines = stderr.split('\n').filter((line) => line.trim());
  const shown = lines.slice(-SHOWN_LINES).map((line) => `\n  ${oneLine(line, 300)}`);
  return shown.length > 0 ? `. The end of its stderr:${shown.join('')}` : '';
}

/** The agent does not say why, so only its log can tell a lasting fault from a passing one. */
export function silentFailure(agent: Agent, stderr: string): ModelError {
  const logged = stderr.trim().split('\n').slice(-3).join(' ');
  return failure(agent, faultOfWords(logged) ?? 'outage', `it ended its turn without an answer. ${logged}`);
}
