import { cpSync, existsSync, lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { PROJECT_CONFIG } from '../config/locations.ts';
import { UnavailableError } from '../errors.ts';
import { INHERITED } from '../git/git.ts';
import { asText } from '../git/paths.ts';
import { sampleChild } from '../process/run.ts';
import { denialIn } from '../sandbox/denial.ts';
import { isSecretFile } from '../secrets/names.ts';
import { replaceFile } from '../store/replace-file.ts';
import { readText } from '../text/files.ts';
import { parseJson } from '../text/json.ts';
import { isWithin } from '../text/paths.ts';
import { oneLine, printable, shellWord } from '../text/printable.ts';
import { MB } from '../text/units.ts';
import { bringCompiledCrates, isBuildCache } from './builds.ts';
import { Copies } from './copies.ts';
import { type Declared, type Install, installsFor, lifecycleScripts, readDeclared } from './declared.ts';
import { InstallFailed } from './install-failed.ts';
import { isBuildOutput } from './inventory.ts';
import type { Origin } from './origin.ts';
import type { Relocation } from './relocation.ts';
import { remove } from './system.ts';
import type { WorkingCopy } from './working-copy.ts';

const OFFLINE =
  /\b(?:ENOTFOUND|EAI_AGAIN|ETIMEDOUT|ECONNREFUSED|ECONNRESET|ENETUNREACH)\b|Temporary failure in name|dns error|sh: .*not found/;

export interface Place {
  /** The workspace, and the folder beside it that has its records. */
  folder: string;
  slot: string;
  files: WorkingCopy;
}

/** A workspace's packages: copies of the user's, and then what its tree needs beyond those. */
export class Dependencies {
  readonly copies: Copies;
  /** Files of secrets that the set-up made. They are kept outside, and brought in like the user's own. */
  readonly madeSecrets: string;
  private readonly buildsFile: string;
  private hasSeenSources = false;

  constructor(
    private readonly origin: Origin,
    private readonly place: Place,
  ) {
    this.copies = new Copies(place.folder, join(place.slot, 'dependencies.json'));
    this.buildsFile = join(place.slot, 'builds.json');
    this.madeSecrets = join(place.slot, 'secrets');
  }

  /** For a workspace that holds a tree, whose files are `paths`, and the user's ignored `others`. Returns whether it did anything. */
  async provide(paths: readonly string[], relocation: Relocation, others: readonly string[]): Promise<boolean> {
    const { origin, copies } = this;
    const { folder, slot } = this.place;
    const { dependencies } = await origin.inventory();
    const sources = new Map([...dependencies].filter(([entry]) => !paths.some((path) => isWithin(entry, path))));
    const wanted = readDeclared(folder, paths, sources.keys());
    const recipeFile = join(slot, 'recipe.json');
    // Only a workspace in which something was run has a recipe.
    const last = readText(recipeFile, 16 * MB);
    const recipe = JSON.stringify([origin.options.installs, origin.options.setup, wanted]);
    const altered = await copies.altered(copies.paths, this.hasSeenSources ? undefined : sources);
    this.hasSeenSources = true;
    if (last === recipe && altered.length === 0) return this.rebuild(paths, relocation, others);

    await copies.discard(last === undefined ? altered : copies.paths);
    await remove(this.madeSecrets);
    rmSync(recipeFile, { force: true });
    const hasCopied = await copies.bring(sources, relocation, origin.options.signal);
    if (hasCopied || altered.length > 0 || last !== undefined) await copies.seal();
    await bringCompiledCrates(origin.root, folder);
    if (!origin.options.installs) return hasCopied;

    const installed = await origin.installed(copies.sourcesFingerprint);
    const steps = await this.stepsFor(paths, installed, wanted);
    if (steps.length === 0) return hasCopied;
    replaceFile(recipeFile, 'begun');
    for (const step of steps) await this.run(step, relocation);
    const made = await this.gatherMade(others);
    await copies.seal(made.filter((path) => !isBuildOutput(path)));
    replaceFile(this.buildsFile, JSON.stringify(made.filter(isBuildOutput)));
    replaceFile(recipeFile, recipe);
    return true;
  }

  /** What the steps built from the sources, such as `dist/`, is not kept, and is built again for each tree. */
  private async rebuild(paths: readonly string[], relocation: Relocation, others: readonly string[]): Promise<boolean> {
    const built = z.array(z.string()).safeParse(parseJson(readText(this.buildsFile, MB) ?? '')).data ?? [];
    if (built.length === 0) return false;
    for (const step of this.scriptsFor(paths, built)) await this.run(step, relocation);
    await this.copies.seal((await this.gatherMade(others)).filter((path) => !isBuildOutput(path)));
    return true;
  }

  private async stepsFor(paths: readonly string[], installed: Declared, wanted: Declared): Promise<Step[]> {
    const { origin, place } = this;
    const { setup } = origin.options;
    const installs = installsFor(place.folder, installed, wanted).map((each): Step => ({ ...each, kind: 'install' }));
    if (installs.length > 0 && !setup) return installs;
    return [...installs, ...this.scriptsFor(paths, (await origin.inventory()).others)];
  }

  private scriptsFor(paths: readonly string[], outputs: readonly string[]): Step[] {
    const { setup } = this.origin.options;
    if (setup) return [{ command: setup, cwd: '.', kind: 'setup' }];
    return lifecycleScripts(this.place.folder, paths, outputs).map((each) => ({ ...each, kind: 'script' }));
  }

  private async run({ command, cwd, kind }: Step, relocation: Relocation): Promise<void> {
    const { origin, place } = this;
    const { sandbox, signal, timeoutMs, onStep } = origin.options;
    onStep?.(kind === 'setup' ? 'worktree.setup' : 'installing dependencies');
    const { code, stdout } = await sampleChild({
      command: '/bin/sh',
      args: ['-c', `exec 2>&1; cd ./${shellWord(cwd)} || exit\n${command}`],
      cwd: place.folder,
      env: { CI: 'true', ...relocation.ofEnvironment(process.env), ...INHERITED, POLARIS_ROOT: origin.root },
      timeoutMs,
      signal,
      enclosure: sandbox?.enclosure({ folder: place.folder }),
    });
    // If the checks need what a script of the install makes, they will show that.
    if (code === 0 || kind === 'script') return;
    const output = (await origin.context.secrets()).mask(printable(stdout.toString())).trim().slice(-4000);
    const name = command.split('\n').at(-1)?.replace(' --quiet', '') ?? '';
    const denial = sandbox && denialIn(output);
    if (kind === 'install' && !denial && !OFFLINE.test(output)) throw new InstallFailed(name, code, output);
    const said = denial || oneLine(output.slice(-400));
    throw new UnavailableError(
      `${kind === 'setup' ? 'worktree.setup' : oneLine(name, 100)} failed${said && `: ${said}`}`,
      kind === 'setup'
        ? `Mend it in ${PROJECT_CONFIG}.`
        : 'A task has changed the dependencies. See that they can be installed here.',
    );
  }

  /** What the steps have made is nobody's work. */
  private async gatherMade(others: readonly string[]): Promise<string[]> {
    const { folder, files } = this.place;
    const known = [...this.copies.paths, ...others];
    const made = (await files.untracked())
      .map(asText)
      .filter((path) => existsSync(join(folder, path)) && !isBuildCache(folder, path))
      .filter((path) => !known.some((entry) => isWithin(entry, path) || isWithin(path, entry)));
    const secret = made.filter((path) => isSecretFile(path) && !lstatSync(join(folder, path)).isDirectory());
    for (const path of secret)
      cpSync(join(folder, path), join(this.madeSecrets, encodeURIComponent(path)), { dereference: true });
    return made.filter((path) => !secret.includes(path));
  }
}

interface Step extends Install {
  kind: 'install' | 'setup' | 'script';
}
