import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Context } from '../context.ts';
import { gitList } from '../git/git.ts';
import type { ObjectStore } from '../git/objects.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { replaceFile } from '../store/replace-file.ts';
import { readText } from '../text/files.ts';
import { parseJson } from '../text/json.ts';
import { MB } from '../text/units.ts';
import { type Declared, readDeclared } from './declared.ts';
import { type Inventory, takeInventory } from './inventory.ts';
import { readTemplate, type Template } from './own-repository.ts';

export interface PoolOptions {
  /** Whether a tree gets the dependencies that it declares, or only those that the user has. */
  installs: boolean;
  /** False if nobody would come back for a turn that a crash cut short. */
  isSalvaged?: boolean;
  /** The project's `worktree.setup`. */
  setup?: string;
  /** For installs, and for whatever else runs a worker's code. */
  sandbox?: Sandbox;
  timeoutMs?: number;
  signal: AbortSignal;
  onStep?: (step: string) => void;
}

const installedSchema = z.object({ fingerprint: z.string(), declared: z.record(z.string(), z.array(z.string())) });

/** The user's checkout, as its workspaces see it. Each fact is read once. */
export class Origin {
  private readonly known: {
    inventory?: Promise<Inventory>;
    template?: Promise<Template>;
    declared?: Promise<Declared>;
  } = {};

  constructor(
    readonly context: Context,
    readonly store: ObjectStore,
    readonly options: PoolOptions,
    /** The folder of the checkout's pool. */
    readonly home: string,
  ) {}

  get root(): string {
    return this.store.folder;
  }

  inventory(): Promise<Inventory> {
    return (this.known.inventory ??= takeInventory(this.root));
  }

  template(): Promise<Template> {
    return (this.known.template ??= readTemplate(this.root));
  }

  /**
   * What the user's dependencies were installed for. That is what their files declared when the dependencies were
   * first seen with this `fingerprint`: a task's commit may have changed those files since.
   */
  installed(fingerprint: string): Promise<Declared> {
    const read = async () => {
      const file = join(this.home, 'installed.json');
      const last = installedSchema.safeParse(parseJson(readText(file, 16 * MB) ?? '')).data;
      if (last?.fingerprint === fingerprint) return last.declared;
      const [paths, { dependencies }] = await Promise.all([gitList(this.root, ['ls-files', '-z']), this.inventory()]);
      const declared = readDeclared(this.root, paths, dependencies.keys());
      replaceFile(file, JSON.stringify({ fingerprint, declared }));
      return declared;
    };
    return (this.known.declared ??= read());
  }
}
