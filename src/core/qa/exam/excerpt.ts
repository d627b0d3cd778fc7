import { languageOf } from '../../indexing/languages.ts';
import { withTree } from '../../indexing/parser.ts';
import { judgeChange, type NewTest } from '../guard/find.ts';
import { leafName, type TestResult } from '../ledger/ledger.ts';

/** A test file with its set-up, and with no tests but the `wanted`. Undefined if they can't be told from the `unwanted`. */
export async function withOnlyTests(
  path: string,
  source: string,
  wanted: readonly Pick<TestResult, 'name'>[],
  unwanted: readonly Pick<TestResult, 'name'>[],
): Promise<string | undefined> {
  const files = [{ path, before: undefined, after: source }];
  const read = (other: string) => (other === path ? source : undefined);
  const { newTests } = await judgeChange({ files, oversized: [], pathsBefore: [], pathsAfter: [path], read });
  const isAmong = (tests: typeof wanted, { name, suites }: NewTest) =>
    tests.some(
      (test) =>
        (leafName(test) === name || test.name.endsWith(name)) && suites.every((suite) => test.name.includes(suite)),
    );
  const kept = newTests.filter((test) => isAmong(wanted, test) && !isAmong(unwanted, test));
  if (kept.length === 0) return unwanted.length === 0 ? source : undefined;

  const lines = source.split('\n');
  const cut = await withTree(languageOf(path), source, ({ rootNode }) =>
    newTests.flatMap((test) => {
      const holdsNoneKept = ({ startPosition, endPosition }: typeof rootNode) =>
        !kept.some(({ line }) => startPosition.row < line && line <= endPosition.row + 1);
      const row = test.line - 1;
      let node = rootNode.descendantForPosition({ row, column: Math.max(0, lines[row]?.search(/\S/) ?? 0) });
      if (!node || !holdsNoneKept(node)) return [];
      // A suite that would be left empty goes too.
      while (node.parent && holdsNoneKept(node.parent)) node = node.parent;
      let first = node;
      while (first.previousSibling && /comment|attribute/.test(first.previousSibling.type))
        first = first.previousSibling;
      return [[first.startPosition.row, node.endPosition.row] as const];
    }),
  );
  // The blank lines above a test go with it.
  const isCut = (row: number): boolean =>
    cut?.some(([first, last]) => first <= row && row <= last) || (lines[row]?.trim() === '' && isCut(row + 1));
  const text = `${lines
    .filter((_, row) => !isCut(row))
    .join('\n')
    .trimEnd()}\n`;
  return path.endsWith('.go') ? withoutUnusedImports(text) : text;
}

/** Go refuses to compile a file that has one. */
function withoutUnusedImports(source: string): string {
  return source.replace(/^(?:import |\t)(?:([a-z]\w*) )?"(?:.*?\/)??(\w+)(?:\/v\d+)?"\n/gm, (line, alias, name) =>
    source.includes(`${alias ?? name}.`) ? line : '',
  );
}
