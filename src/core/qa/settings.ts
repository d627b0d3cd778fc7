import { join, relative } from 'node:path';
import * as z from 'zod/mini';
import type { Config } from '../config/load.ts';
import { PROJECT_CONFIG } from '../config/locations.ts';
import { allowances, count } from '../config/values.ts';
import { InputError } from '../errors.ts';
import { shellWord } from '../text/printable.ts';
import type { Context } from '../context.ts';
import { type Check, checkSchema } from './checks/check.ts';
import { detectChecks } from './projects/detect.ts';
import { Project } from './projects/project.ts';

/** What the gate demands. It is plain data, so that the loop can fix it before a worker can edit its sources. */
export const gateSettingsSchema = z.object({
  checks: z.array(checkSchema),
  /** For a check that has no timeout of its own. With none, it may run for as long as its tests go on finishing. */
  timeoutMs: z.optional(count),
  /** The most time that evidence may take. */
  evidenceBudgetMs: z.optional(count),
  allow: allowances,
});
export type GateSettings = z.output<typeof gateSettingsSchema>;

export class NoChecks extends InputError {
  constructor({ root, cwd }: Context) {
    const entry = cwd === root ? '' : `cd ${shellWord(relative(root, cwd))} && `;
    super(
      'no checks were found',
      `Name them in ${relative(cwd, join(root, PROJECT_CONFIG))}, as in: qa: { checks: { test: ${entry}./run-tests.sh } }`,
    );
  }
}

/** The checks are those of the project's config, else those that its files suggest. There may be none. */
export async function resolveGateSettings(context: Context): Promise<GateSettings> {
  const settings = configuredSettings(context.config);
  return settings.checks.length > 0
    ? settings
    : { ...settings, checks: detectChecks(await Project.open(context.root)) };
}

export function configuredSettings(config: Config): GateSettings {
  const { checks = {}, timeout, evidence_budget, allow } = config.project.settings.qa ?? {};
  const toCheck = ([name, check]: [string, (typeof checks)[string]]): Check =>
    typeof check === 'string'
      ? { name, command: check }
      : {
          name,
          command: check.run,
          timeoutMs: check.timeout,
          cwd: check.cwd,
          paths: check.paths,
          results: check.results,
        };
  return {
    checks: Object.entries(checks).map(toCheck),
    timeoutMs: timeout,
    evidenceBudgetMs: evidence_budget,
    allow: allow ?? [],
  };
}
