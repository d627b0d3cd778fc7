import { join } from 'node:path';
import { readFile } from '../change/change.ts';
import { PLAN_FILE } from '../config/locations.ts';
import type { Context } from '../context.ts';
import { GitError } from '../git/git.ts';
import { type Head, isSameHead } from '../git/head.ts';
import { callModel } from '../models/call.ts';
import type { Answer, ModelRequest } from '../models/types.ts';
import { runGate } from '../qa/gate.ts';
import type { GateReport } from '../qa/report.ts';
import type { GateRequest, Submission } from '../qa/request.ts';
import { InstallFailed } from '../workspace/install-failed.ts';
import type { Pool } from '../workspace/pool.ts';
import type { Snapshot, Workspace } from '../workspace/workspace.ts';

/** `tree` is `base` with some work, and `base` is the files of the commit at `head`. */
export interface Files extends Pick<Submission, 'ignored'> {
  head: Head;
  base: string;
  tree: string;
}

export interface Assignment extends Files {
  /** Names the work, so that its next turn can go on in the same workspace. A turn without a name leaves nothing. */
  name?: string;
  /** The text of the plan, for the agent to read. */
  plan?: string;
  /** Files that the checks write, which are nobody's work. */
  byProducts?: readonly string[];
}

/** What a turn has left, with the plan as it now reads there. */
export type Output = Snapshot & { plan: string | undefined };

export type GateDemands = Omit<GateRequest, 'base' | 'submitted'>;

/** A machine with workspaces, this one or another. A tree goes in, and a tree or a report comes out. */
export interface Host {
  /** `onOutput` is given the files however the turn ends, and perhaps before. */
  turn(assignment: Assignment, request: ModelRequest, onOutput?: (output: Output) => Promise<void>): Promise<Answer>;
  gate(files: Files, demands: GateDemands): Promise<GateReport>;
  /** Gives up any place on a cluster, until the next call. */
  release(): Promise<void>;
}

export class LocalHost implements Host {
  private readonly heads = new Map<Workspace, Head>();
  /** The agents' own conversations, by the work, its folder and the route. */
  private readonly sessions = new Map<string, string | undefined>();

  constructor(
    private readonly context: Context,
    private readonly pool: Pool,
    /** How often to give a turn's files while it is under way, where a crash would lose its workspace. */
    private readonly outputEveryMs?: number,
  ) {}

  turn(assignment: Assignment, request: ModelRequest, onOutput?: (output: Output) => Promise<void>): Promise<Answer> {
    const { pool } = this;
    const { name, tree, byProducts } = assignment;
    const work = async (workspace: Workspace) => {
      const { folder } = workspace;
      await this.prepare(workspace, assignment);
      const env = { ...workspace.agentVariables(), ...request.env };
      const call = async () =>
        (await pool.crowd.join('turn', () => this.ask(name, { ...request, folder, env }), request.signal)).result;
      if (!onOutput) return call();

      const send = async () => onOutput(await outputOf(workspace, byProducts));
      let sending = Promise.resolve();
      // Files may come and go under git as the agent works. The last sending is the one that counts.
      const timer =
        this.outputEveryMs &&
        setInterval(() => void (sending = sending.then(send).catch(unlessGit)), this.outputEveryMs);
      pool.reserve(workspace, `${tree} ${name}`);
      try {
        return await call();
      } finally {
        clearInterval(timer);
        await sending;
        await send();
        pool.reserve(workspace, undefined);
      }
    };
    return pool.with('agent', work, name);
  }

  gate({ head, base, tree, ignored }: Files, demands: GateDemands): Promise<GateReport> {
    return runGate(this.context, { ...demands, base, submitted: { pool: this.pool, head, tree, ignored } });
  }

  async release(): Promise<void> {}

  /** For each turn that a crash cut short, `find` is given its name and the tree that it began from, and says who wants its output. */
  salvage(
    byProducts: readonly string[] | undefined,
    find: (name: string, from: string) => ((output: Output) => Promise<unknown>) | undefined,
  ): Promise<void> {
    return this.pool.salvage(async (workspace, note) => {
      const [, from = '', name = ''] = /^(\w+) (.*)/s.exec(note) ?? [];
      await find(name, from)?.(await outputOf(workspace, byProducts));
    });
  }

  /** A retry goes on in the worker's conversation, unless its last turn went wrong. Its prompt is whole, in case the agent can't. */
  private async ask(name: string | undefined, request: ModelRequest): Promise<Answer> {
    if (name === undefined) return callModel(this.context, request);
    const key = JSON.stringify([name, request.folder, request.route]);
    let sessionId = this.sessions.get(key);
    this.sessions.delete(key);
    const keep = (id: string | undefined) => void (sessionId = id);
    const answer = await callModel(this.context, { ...request, memory: { sessionId, recap: undefined, keep } });
    if (answer.stopReason === 'end_turn') this.sessions.set(key, sessionId);
    return answer;
  }

  private async prepare(workspace: Workspace, { head, tree, plan }: Assignment): Promise<void> {
    const last = this.heads.get(workspace);
    if (workspace.tree !== tree || !last || !isSameHead(last, head)) {
      workspace.handOver();
      // The agent is the one who can mend that.
      await workspace.checkOut(tree, { head, isUnstaged: true }).catch(unlessInstall);
      this.heads.set(workspace, head);
    }
    if (plan !== undefined) workspace.overlay(new Map([[PLAN_FILE, plan]]));
  }
}

async function outputOf(workspace: Workspace, byProducts: readonly string[] | undefined): Promise<Output> {
  return { ...(await workspace.snapshot(byProducts)), plan: readFile(join(workspace.folder, PLAN_FILE)) };
}

function unlessGit(error: unknown): void {
  if (!(error instanceof GitError)) throw error;
}

function unlessInstall(error: unknown): void {
  if (!(error instanceof InstallFailed)) throw error;
}
