import { type Chain, chainOf } from '../code/chain.ts';
import { type Code, code, NOTHING, not, part, stringOf } from '../code/code.ts';
import { truthOf } from '../code/constant.ts';
import { allOf, TRUE } from '../code/logic.ts';
import { type Flow, openConditions } from './flow.ts';
import type { Skip } from './model.ts';
import { type Table, tableIn } from './tables.ts';

/** A decorator, annotation, option or variant of a test function. */
export interface Mark extends Chain {
  readonly offset: number;
}

/** A mark, and each of its options as a mark `key:` of its own. */
export function marksOf(node: Code, flow: Flow): Mark[] {
  const value = flow.scope.follow(node);
  const { offset } = node;
  if (value.kind === 'list' || value.name === '...') return value.parts.flatMap((item) => marksOf(item, flow));
  if (value.kind === 'pair')
    return [{ path: `${value.name}:`, links: [{ name: value.name, args: value.parts }], offset }];
  const chain = chainOf(node, flow.scope);
  const options = value.kind === 'call' ? value.parts.filter(({ kind }) => kind === 'pair') : [];
  return [{ ...chain, offset }, ...options.flatMap((option) => marksOf(option, flow))];
}

/** The skip that a mark or call amounts to where it stands, if any. */
export function skipOf({ path, links, offset, condition }: Mark, flow: Flow): Skip[] {
  const { skip, skipIf, skipUnless } = flow.file.dialect;
  const args = links.find((link) => link.args)?.args ?? [];
  const [first = NOTHING] = args;
  // A string names a module, variable or platform, except as an option's value, where it is a reason.
  const isOpaque = !path.endsWith(':') && (stringOf(first) !== undefined || first.kind === 'pair' || /That/.test(path));
  const test = isOpaque && first.name !== '"True' ? code('call', '', [code('name', links.at(-1)?.name), first]) : first;

  if (skipIf?.test(path)) return skipWhen([test], offset, flow);
  if (skipUnless?.test(path)) return skipWhen([not(test)], offset, flow);
  if (!skip.test(path) || flow.flaw?.rule === 'assertion-unreachable') return [];
  const isConditional =
    /xfail$|^(test|t|ctx|testInfo)\.(skip|fixme|fail)$/.test(path) &&
    /^(operation|name|member)$/.test(first.kind) &&
    args.every(({ kind }) => kind !== 'function');
  return skipWhen(condition ? [condition] : isConditional ? [first] : [], offset, flow);
}

function skipWhen(tests: readonly Code[], offset: number, flow: Flow): Skip[] {
  const when = flow.scope.resolve(allOf([...openConditions(flow), ...tests]));
  const truth = truthOf(when);
  return truth === false ? [] : [{ file: flow.file, offset, when: truth ? TRUE : when }];
}

export function isFocus({ path, links }: Mark, flow: Flow): boolean {
  const isOff = path.endsWith(':') && truthOf(flow.scope.resolve(links[0]?.args?.[0] ?? NOTHING)) === false;
  return !isOff && Boolean(flow.file.dialect.focus?.test(path));
}

export function tablesOf(marks: readonly Mark[], { file: { dialect }, scope }: Flow): Table[] {
  const links = marks.flatMap((mark) => mark.links);
  const tables = links.filter(({ name }) => dialect.table?.test(name)).map(({ args = [] }) => tableIn(args, scope));
  const rows = marks
    .filter(({ path }) => dialect.row?.test(path))
    .map((mark) => code('list', '', mark.links.at(-1)?.args));
  return rows.length > 0 ? [...tables, { rows }] : tables;
}

/** The marks on single rows, as in `pytest.param(1, marks=skip)`. */
export function rowMarks(tables: readonly Table[]): Code[] {
  const options = tables.flatMap(({ rows = [] }) => rows).flatMap(({ parts }) => parts);
  return options.filter(({ kind, name }) => kind === 'pair' && name === 'marks').map((option) => part(option, 0));
}
