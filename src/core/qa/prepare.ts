import { PROJECT_CONFIG } from '../config/locations.ts';
import { InputError } from '../errors.ts';
import { git, gitMaybe } from '../git/git.ts';
import { gitFolder } from '../git/folder.ts';
import { suggest } from '../text/suggest.ts';
import type { Workspace } from '../workspace.ts';
import { resolveBase } from './base.ts';
import type { Allowance } from './guard/allow.ts';
import { GATE_STAGES, type GateRequest } from './request.ts';
import { configuredSettings, resolveGateSettings } from './settings.ts';

/** What a person asks of a single run of the gate. */
export interface Wishes {
  base?: string;
  /** Names of stages or of checks. */
  only?: readonly string[];
  allow?: readonly Allowance[];
  prove?: boolean;
  /** For every check, whatever the config says. */
  timeoutMs?: number;
  warn(message: string): void;
}

type Prepared = Pick<GateRequest, 'folder' | 'base' | 'stages' | 'settings' | 'prove' | 'reviewIsOptional'>;

/** The gate's request for the workspace's own checkout, as it stands now. */
export async function prepareGate(workspace: Workspace, wishes: Wishes): Promise<Prepared> {
  const { only, prove, timeoutMs } = wishes;
  const needsChecks = !only || only.some((name) => name !== 'guard');
  const settings = needsChecks ? await resolveGateSettings(workspace) : configuredSettings(workspace.config);

  const known = [...GATE_STAGES, ...settings.checks.map(({ name }) => name)];
  const stranger = only?.find((name) => !known.includes(name));
  if (stranger !== undefined)
    throw new InputError(`no stage or check is named "${stranger}"`, suggest(stranger, known));
  const named = only?.includes('checks') ? [] : settings.checks.filter(({ name }) => only?.includes(name));
  const wanted = GATE_STAGES.filter(
    (stage) => !only || only.includes(stage) || (stage === 'checks' && named.length > 0),
  );

  const needsBase = prove || wishes.base !== undefined || wanted.some((stage) => stage !== 'checks');
  const base = await findBase(workspace.root, wishes, needsBase);
  const allowed = base && wanted.includes('guard') ? await allowancesAt(workspace, base, wishes) : [];
  const checks = (named.length > 0 ? named : settings.checks).map((check) => ({
    ...check,
    ...(timeoutMs && { timeoutMs }),
  }));
  return {
    folder: workspace.root,
    base,
    stages: wanted,
    settings: { checks, timeoutMs: timeoutMs ?? settings.timeoutMs, allow: [...allowed, ...(wishes.allow ?? [])] },
    prove,
    reviewIsOptional: !only,
  };
}

/** Checks need a base only to tell old failures from new, so they do without one that can't be found. */
async function findBase(root: string, { base, only, prove }: Wishes, needsBase: boolean): Promise<string | undefined> {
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
async function allowancesAt({ root, config }: Workspace, base: string, wishes: Wishes): Promise<Allowance[]> {
  const blob = await gitMaybe(root, ['rev-parse', '--verify', '--quiet', `${base}:${PROJECT_CONFIG}`]);
  const atBase = blob ? await readAllowances(await git(root, ['cat-file', 'blob', blob]), wishes) : [];
  const written = new Set(atBase.map((allowance) => JSON.stringify(allowance)));
  if (config.project.settings.qa?.allow?.some((allowance) => !written.has(JSON.stringify(allowance)))) {
    wishes.warn(
      `${config.project.locate(['qa', 'allow'])}: an allowance counts only once the base has it. Until then, pass --allow.`,
    );
  }
  return atBase;
}

async function readAllowances(text: string, wishes: Wishes): Promise<Allowance[]> {
  if (!text.includes('allow')) return [];
  const { parseProjectConfig } = await import('../config/parse.ts');
  try {
    return parseProjectConfig(PROJECT_CONFIG, text).settings.qa?.allow ?? [];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    wishes.warn(`the base's allowances don't count, since its config is broken: ${error.message}`);
    return [];
  }
}
