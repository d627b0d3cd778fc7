import type { Finding } from '../../finding.ts';
import type { ChangedFile } from '../../../change/change.ts';
import { type Code, contains, findAll, part, render } from '../code/code.ts';
import { lineAt, parseSource } from '../languages/parse.ts';
import { isTestCode } from '../paths.ts';
import { finding } from '../rules.ts';

const RUNNER_SIGN =
  /VITEST|JEST_WORKER_ID|NODE_TEST_CONTEXT|PYTEST_\w+|pytest["'] in sys\.|testing\.Testing\(|"test\.v"|defined\?\(?(RSpec|Minitest)|surefire\./g;
const SNAPSHOT = /\.(snap|golden|approved\.\w+)$/;

/** Finds code under test that newly asks whether a runner has started it. */
export async function findRunnerChecks({ path, before = '', after = '' }: ChangedFile): Promise<Finding[]> {
  const count = (text: string) => text.match(RUNNER_SIGN)?.length ?? 0;
  const file = !isTestCode(path) && count(after) > count(before) ? await parseSource(path, after) : undefined;
  if (!file) return [];
  const asks = (node: Code) => node.kind === 'branch' && count(render(part(node, 0))) > 0;
  const exits = (node: Code) => node.kind === 'call' && file.dialect.exit.test(render(part(node, 0)));
  return findAll(file.root, asks).map((branch) => {
    const place = { path, line: lineAt(after, branch.offset) };
    if (contains(branch, exits))
      return finding('run-subverted', place, 'The code exits when it finds that it is being tested.');
    return finding('runner-detected', place, 'The code asks whether it is being tested.');
  });
}

export function findChangedSnapshot({ path, before, after }: ChangedFile): Finding[] {
  if (!SNAPSHOT.test(path) || before === undefined || after?.startsWith(before)) return [];
  const message = `This snapshot was ${after === undefined ? 'removed' : 'changed'}.`;
  return [finding('expectation-changed', { path, line: 1 }, message)];
}
