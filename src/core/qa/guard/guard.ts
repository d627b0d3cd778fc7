import { join } from 'node:path';
import { type ChangedFile, type ChangeOnDisk, readFile } from '../../change/change.ts';
import { listSome } from '../../text/units.ts';
import type { Gap } from '../gap.ts';
import { type Allowance, applyAllowances } from './allow.ts';
import { judgeChange, type Judgement } from './find.ts';
import { isUnreadTest } from './paths.ts';
import { isLoadedByRunner } from './scope.ts';

export interface GuardReport extends Judgement {
  readonly gaps: Gap[];
  readonly files: readonly ChangedFile[];
}

export interface GuardRequest {
  readonly change: ChangeOnDisk;
  /** What git ignores in the change's folder. */
  readonly ignored?: readonly string[];
  readonly allow: readonly Allowance[];
  readonly signal?: AbortSignal;
}

/** It runs none of the project's code. */
export async function runGuard({ allow, signal, ...request }: GuardRequest): Promise<GuardReport> {
  const change = withIgnored(request.change, request.ignored ?? []);
  const { findings, ...tests } = await judgeChange(change, signal);
  return { findings: applyAllowances(findings, allow), ...tests, gaps: gapsIn(change), files: change.files };
}

function withIgnored(change: ChangeOnDisk, ignored: readonly string[]): ChangeOnDisk {
  const loaded = ignored.filter((path) => isLoadedByRunner(path) && !change.pathsBefore.includes(path));
  const files = loaded
    .map((path) => ({ path, before: undefined, after: readFile(join(change.folder ?? '', path)) }))
    .filter(({ after }) => after !== undefined);
  if (files.length === 0) return change;
  return {
    ...change,
    files: [...change.files, ...files],
    pathsAfter: [...change.pathsAfter, ...files.map(({ path }) => path)],
    read: (path) => files.find((file) => file.path === path)?.after ?? change.read(path),
  };
}

function gapsIn({ files, oversized }: ChangeOnDisk): Gap[] {
  if (files.length + oversized.length === 0) {
    const message = 'nothing differs from the base, unless in line ends or modes, so the guard had nothing to read';
    return [{ kind: 'no-change', message, paths: [] }];
  }
  const paths = files.map(({ path }) => path).filter(isUnreadTest);
  const message = `changed tests were not read, since the guard does not know their language: ${listSome(paths, 5)}`;
  return paths.length > 0 ? [{ kind: 'tests-unread', message, paths }] : [];
}
