import { join } from 'node:path';
import * as z from 'zod/mini';
import { errorMessage, InputError } from '../../errors.ts';
import type { Project } from './project.ts';

const manifestSchema = z.object({
  scripts: z.optional(z.record(z.string(), z.unknown())),
  packageManager: z.optional(z.string()),
});

const LOCK_FILES = {
  pnpm: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
};

/** The scripts in package.json, and the package manager that runs them. */
export function nodePackage(project: Project): { manager: string; scripts: Map<string, string> } {
  const { scripts = {}, packageManager = '' } = readManifest(project);
  const declared = /^(?:npm|pnpm|yarn|bun)(?=@|$)/.exec(packageManager)?.[0];
  const locked = Object.entries(LOCK_FILES).find(([, files]) => project.has(...files))?.[0];
  return {
    manager: declared ?? locked ?? 'npm',
    scripts: new Map(Object.entries(scripts).map(([name, script]) => [name, String(script)])),
  };
}

function readManifest(project: Project): z.output<typeof manifestSchema> {
  const text = project.read('package.json') || '{}';
  try {
    return manifestSchema.parse(JSON.parse(text));
  } catch (error) {
    const reason = error instanceof SyntaxError ? errorMessage(error) : 'its scripts are not a map of commands';
    throw new InputError(`${join(project.folder, 'package.json')} can't be read: ${reason}`, 'Fix that file.');
  }
}
