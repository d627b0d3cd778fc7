import { join } from 'node:path';
import type { Context } from '../../context.ts';
import { sandboxObstacle } from '../../sandbox/available.ts';
import { Sandbox } from '../../sandbox/sandbox.ts';
import { listSome } from '../../text/units.ts';
import type { CheckResult } from './result.ts';

/** Nobody has ever run an experiment's code, and a mutant of a clean-up deletes the wrong files. */
export type Confinement =
  /** The user's CI is set, so the machine is throw-away, and experiments get what the checks get. */
  | { kind: 'throw-away' }
  | { kind: 'sandbox'; sandbox: Sandbox; withheld: string[] }
  /** There is no sandbox here. */
  | { kind: 'bare'; advice: string; withheld: string[] };

export async function confinementFor(context: Context, checks: Sandbox | undefined): Promise<Confinement> {
  if (!/^(?:|0|false|no)$/i.test(process.env.CI ?? '')) return { kind: 'throw-away' };
  const [secrets, obstacle] = await Promise.all([context.secrets(), sandboxObstacle()]);
  const granted = context.config.user.settings.sandbox?.pass_env ?? [];
  const withheld = Object.entries(process.env).flatMap(([name, value]) =>
    secrets.isIn(name, value) && !granted.includes(name) ? name : [],
  );
  if (obstacle) return { kind: 'bare', advice: `${obstacle.message}. ${obstacle.advice ?? ''}`.trim(), withheld };
  const hides = secrets.files.map((path) => join(context.root, path));
  return {
    kind: 'sandbox',
    withheld,
    sandbox: new Sandbox(context.config, () => {}, { isOffline: true, keepsEnvironment: !checks, hides }),
  };
}

const UNREACHED =
  /ECONNREFUSED|Connection refused|ENOTFOUND|EAI_AGAIN|ENETUNREACH|Network is unreachable|name resolution|no such host|fetch failed/i;
const ADDRESS =
  /\b(localhost|127\.0\.0\.1|[a-z][\w-]*(?:\.[\w-]+)+)(?:['"]?, port[= ]|"? port |:)(\d{2,5})\b(?![:\d])/g;

/** What the user could grant, so that tests which pass for the checks pass for an experiment too. `tests` is their text. */
export function whatToGrant(
  confinement: Confinement,
  { output, failures, denial }: CheckResult,
  tests: string,
): string {
  if (confinement.kind === 'throw-away') return '';
  const said = [...failures.map(({ message }) => message), output].join('\n');
  const named = confinement.withheld.filter((name) => said.includes(name) || tests.includes(name));
  if (denial) return `In an experiment, ${denial}`;
  if (named.length > 0)
    return `An experiment gets no secrets. To grant ${listSome(named)}, add it to sandbox.pass_env in your config.`;
  if (confinement.kind === 'bare')
    return `An experiment gets no secrets and no ignored files, since ${confinement.advice}`;
  const [address] = [...said.matchAll(ADDRESS)].flatMap(([, host = '', port]) =>
    /\.(?:[cm]?[jt]sx?|py|go|rs|java|rb)$/.test(host) ? [] : `${host}:${port}`,
  );
  if (UNREACHED.test(said))
    return `An experiment has no network. To grant it, add ${address ?? 'the host'} to sandbox.hosts in your config.`;
  return 'An experiment gets no secrets, no network and no writes outside its folder. To grant one, use sandbox.pass_env, sandbox.hosts or sandbox.write in your config.';
}
