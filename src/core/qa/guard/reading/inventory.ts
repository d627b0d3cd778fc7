import { type Code, code, findAll, isBinding, not, part } from '../code/code.ts';
import { TRUE, unknown } from '../code/logic.ts';
import type { SourceFile } from '../languages/parse.ts';
import { discoveryOf } from '../paths.ts';
import { assertionOf } from './assertion.ts';
import { Body } from './body.ts';
import { contextOf } from './context.ts';
import { Declarations } from './declarations.ts';
import { swallowsFailures } from './escapes.ts';
import { providedBy } from './fakes.ts';
import { FLAWS } from './flaws.ts';
import { openConditions } from './flow.ts';
import { readHazards } from './hazards.ts';
import { linkImports } from './imports.ts';
import { strengthOf } from './matchers.ts';
import { type Assertion, type Unit, type Violation, violation } from './model.ts';
import { ancestry, type Declaration } from './suite.ts';

/** The tests of one side of a change. */
export interface Inventory {
  readonly units: Unit[];
  /** What bears on other tests than its own. Each is told from the others by its message. */
  readonly hazards: Violation[];
  contextOf(text: string, unit: Unit): string | undefined;
}

type BodyOf = (declaration: Declaration) => Body;

/** What a runner hands to a test's callback, under whatever name. */
const CONTEXT = code('import', 't');

/** `support` is unchanged, and only lends its helpers. */
export function takeInventory(files: readonly SourceFile[], support: readonly SourceFile[]): Inventory {
  const declared = files.map((file) => new Declarations(linkImports(file, files)));
  const helpers = [...support.map((file) => new Declarations(file)), ...declared].flatMap(({ functions }) =>
    functions.filter((each) => !each.isTest && isTestCode(each)),
  );
  const library = new Map(helpers.map((helper) => [helper.name, helper]));

  const bodies = new Map<Declaration, Body>();
  const bodyOf: BodyOf = (declaration) => {
    const { definition, flow, marks, isTest } = declaration;
    const decorators = marks.flatMap(({ links: [head] }) => library.get(head?.name ?? '') ?? []);
    const flaw = decorators.some((each) => swallowsFailures(each.definition, each.flow)) ? FLAWS.caught : undefined;
    const args = isTest && flow.file.dialect.passesContext && flow.tables.length === 0 ? [CONTEXT] : [];
    const body = bodies.get(declaration) ?? new Body(definition, { ...flow, conditions: [], flaw }, library, args);
    bodies.set(declaration, body);
    return body;
  };

  const origins = new Map<Unit, Declaration>();
  for (const { functions } of declared) {
    const own = functions.filter(isTestCode);
    const others = own.filter(({ isTest }) => !isTest);
    for (const each of own) origins.set(unitOf(each, others, bodyOf), each);
  }

  return {
    units: [...origins.keys()],
    contextOf(text, unit) {
      const declaration = origins.get(unit);
      return declaration && contextOf(text, declaration, unit, library);
    },
    hazards: declared.flatMap((each) => hazardsOf(each, bodyOf)),
  };
}

function isTestCode({ isTest, flow: { file }, suite }: Declaration): boolean {
  return isTest || !file.dialect.inlineTests || /test/.test([file.path, ...suite.titles].join('/'));
}

function unitOf(declaration: Declaration, helpers: readonly Declaration[], bodyOf: BodyOf): Unit {
  const { name, offset, definition, flow, suite, isTest } = declaration;
  const { file } = flow;
  const suites = ancestry(suite);
  const parameters = part(definition, 0).parts.map((parameter) => parameter.name);
  const fixtures = helpers.filter(
    (each) => parameters.includes(each.name) && each.marks.some(({ path }) => path.endsWith('fixture')),
  );
  const body = bodyOf(declaration);
  const setUp = [...suites, ...[...suites.flatMap(({ hooks }) => hooks), ...fixtures].map(bodyOf), body];
  const undeclared = flow.flaw ? [TRUE] : openConditions(flow).map(not);

  return {
    file,
    offset,
    name,
    suites: suite.titles,
    isTest: isTest && discoveryOf(file.path) > 0,
    body: part(definition, 1),
    skips: [...undeclared.map((when) => ({ file, offset, when })), ...setUp.flatMap(({ skips }) => skips)],
    assertions: withExpectedError(declaration, body.assertions),
    calls: body.calls,
    rows: [...new Set([...flow.tables.flatMap(({ rows = [] }) => rows), ...body.rows])],
    fakes: new Set([
      ...setUp.flatMap(({ fakes }) => [...fakes]),
      ...fixtures.flatMap((fixture) => providedBy(fixture.name, fixture.definition)),
      ...helpers.flatMap(namesOfHelper),
      ...localFunctions(definition),
    ]),
  };
}

/** A method of a reopened module takes the place of the real one. That of a class is the class's own. */
function namesOfHelper({ name, suite: { owners }, flow }: Declaration): string[] {
  const isReopened =
    flow.file.path.endsWith('.rb') && owners.length > 0 && !owners.some((owner) => /Test|Spec|Helper/.test(owner.name));
  return isReopened ? [`.${name}`] : owners.length > 1 ? [] : [name];
}

function localFunctions(definition: Code): string[] {
  const isLocal = (node: Code) => (isBinding(node) ? part(node, 1) : node).kind === 'function';
  return findAll(part(definition, 1), isLocal).map((each) => each.name || part(each, 0).name);
}

/** In a test that is marked to throw, a failed assertion passes. */
function withExpectedError(
  { marks, flow, offset }: Declaration,
  assertions: readonly Assertion[],
): readonly Assertion[] {
  const mark = marks.find(({ path }) => flow.file.dialect.expectsError?.test(path));
  if (!mark) return assertions;
  const operands = mark.links.at(-1)?.args ?? [];
  const throws = assertionOf({ relation: 'throws', operands, strength: strengthOf('throws', operands) }, offset, flow);
  const condition = unknown('the test is not expected to throw');
  return [throws, ...assertions.map((each) => ({ ...each, conditions: [...each.conditions, condition] }))];
}

function hazardsOf({ top, flow, functions }: Declarations, bodyOf: BodyOf): Violation[] {
  const { dialect, root } = flow.file;
  const roots = dialect.inlineTests
    ? functions
        .filter((each) => isTestCode(each) || dialect.builtIn.test(each.name))
        .map(({ definition }) => definition)
    : [root];
  const isSetUp = !dialect.inlineTests && !functions.some(({ isTest }) => isTest);
  const skips = isSetUp
    ? [...top.skips.filter(({ offset }) => offset > 0), ...top.hooks.flatMap((hook) => bodyOf(hook).skips)]
    : [];
  return [
    ...roots.flatMap((each) => readHazards(each, flow)),
    ...top.focused.map((place) => violation('test-focused', place, 'A test is focused, so the others do not run.')),
    ...skips.map((place) => violation('test-skipped', place, 'This set-up skips the tests that use it.')),
  ];
}
