import { misnamedConfigs } from '../config/load.ts';
import { PROJECT_CONFIG } from '../config/locations.ts';
import { InputError } from '../errors.ts';
import { gitFolder } from '../git/folder.ts';
import { git, gitMaybe } from '../git/git.ts';
import { suggest } from '../text/suggest.ts';
import type { Context } from '../context.ts';
import { resolveBase } from './base.ts';
import { type Check, commandLine } from './checks/check.ts';
import type { Allowance } from './guard/allow.ts';
import { detectChecks } from './projects/detect.ts';
import { Project } from './projects/project.ts';
import { GATE_STAGES, type GateRequest } from './request.ts';
import { configuredSettings, resolveGateSettings } from './settings.ts';

/** What a person asks of a single run of the gate. */
export interface GateOptions {
  base?: string;
  /** Names of stages or of checks. */
  only?: readonly string[];
  allow?: readonly Allowance[];
  prove?: boolean;
  /** For every check, whatever the config says. */
  timeoutMs?: number;
  warn(message: string): void;
}

type Prepared = Pick<
  GateRequest,
  'base' | 'stages' | 'settings' | 'displacedChecks' | 'isPartial' | 'prove' | 'wantsProofs' | 'reviewIsOptional'
>;

/** The gate's request for the context's own checkout, as it stands now. */
export async function prepareGate(context: Context, options: GateOptions): Promise<Prepared> {
  const { only, prove, timeoutMs } = options;
  for (const message of misnamedConfigs(context.config)) options.warn(message);
  const needsChecks = prove || !only || only.some((name) => name !== 'guard');
  const settings = needsChecks ? await resolveGateSettings(context) : configuredSettings(context.config);

  // `test` names that check in each project, unless one at the top has just that name.
  const namesOf = ({ name, cwd }: Check) => [
    name,
    ...(cwd && name.startsWith(`${cwd}:`) ? [name.slice(cwd.length + 1)] : []).filter(
      (own) => !settings.checks.some((each) => each.name === own),
    ),
  ];
  const known = [...GATE_STAGES, ...settings.checks.flatMap(namesOf)];
  const stranger = only?.find((name) => !known.includes(name));
  if (stranger !== undefined)
    throw new InputError(`no stage or check is named "${stranger}"`, suggest(stranger, known));
  const named = only?.includes('checks')
    ? []
    : settings.checks.filter((check) => namesOf(check).some((name) => only?.includes(name)));
  const wanted = GATE_STAGES.filter(
    (stage) => !only || only.includes(stage) || (stage === 'checks' && named.length > 0),
  );

  const needsBase = prove || options.base !== undefined || wanted.some((stage) => stage !== 'checks');
  const base = await findBase(context.root, options, needsBase);
  const allowed = base && wanted.some((stage) => stage !== 'review') ? await allowancesAt(context, base, options) : [];
  const checks = (named.length > 0 ? named : settings.checks).map((check) => ({
    ...check,
    ...(timeoutMs && { timeoutMs }),
  }));
  const allow = [...allowed, ...(options.allow ?? [])];
  const mayDisplace =
    base && wanted.includes('checks') && named.length === 0 && !allow.some(({ rule }) => rule === 'gate-loosened');
  return {
    base,
    stages: wanted,
    settings: { ...settings, checks, timeoutMs: timeoutMs ?? settings.timeoutMs, allow },
    displacedChecks: mayDisplace ? await displacedChecks(context, base) : [],
    isPartial: named.length > 0,
    prove,
    wantsProofs: prove,
    reviewIsOptional: !only,
  };
}

/** A change that brings the project's first checks is held to those that were found, too. */
async function displacedChecks({ root, config }: Context, base: string): Promise<Check[]> {
  const { checks } = configuredSettings(config);
  if (checks.length === 0 || /\bchecks["']?:/.test((await configAt(root, base)).replace(/#.*/g, ''))) return [];
  // A config that git ignores is the user's own, and no part of any change.
  if ((await gitMaybe(root, ['check-ignore', '--quiet', PROJECT_CONFIG])) !== undefined) return [];
  return detectChecks(await Project.open(root))
    .filter((found) => !checks.some((check) => commandLine(check) === commandLine(found)))
    .map((found) => ({ ...found, name: `${found.name} (as found)` }));
}

async function configAt(root: string, base: string): Promise<string> {
  const blob = await gitMaybe(root, ['rev-parse', '--verify', '--quiet', `${base}:${PROJECT_CONFIG}`]);
  return blob ? git(root, ['cat-file', 'blob', blob]) : '';
}

/** Checks need a base only to tell old failures from new, so they do without one that can't be found. */
async function findBase(
  root: string,
  { base, only, prove }: GateOptions,
  needsBase: boolean,
): Promise<string | undefined> {
  if (!gitFolder(root)) {
    if (!needsBase || (!only && !base && !prove)) return undefined;
    throw new InputError(
      `${root} is not a git repository, so it has no base to compare with`,
      'Run git init, or only the checks.',
    );
  }
  return resolveBase(root, base).catch((error: unknown) => {
    if (needsBase || !(error instanceof InputError)) throw error;
    return undefined;
  });
}

/** An allowance that is itself part of the change may be the work of whoever the guard is there to watch. */
async function allowancesAt({ root, config }: Context, base: string, options: GateOptions): Promise<Allowance[]> {
  const atBase = await readAllowances(await configAt(root, base), options);
  const written = new Set(atBase.map((allowance) => JSON.stringify(allowance)));
  if (config.project.settings.qa?.allow?.some((allowance) => !written.has(JSON.stringify(allowance)))) {
    options.warn(
      `${config.project.locate(['qa', 'allow'])}: an allowance counts only once the base has it. Until then, pass --allow.`,
    );
  }
  return atBase;
}

async function readAllowances(text: string, options: GateOptions): Promise<Allowance[]> {
  if (!text.includes('allow')) return [];
  const { parseProjectConfig } = await import('../config/parse.ts');
  try {
    return parseProjectConfig(PROJECT_CONFIG, text).settings.qa?.allow ?? [];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    options.warn(`the base's allowances don't count, since its config is broken: ${error.message}`);
    return [];
  }
}
