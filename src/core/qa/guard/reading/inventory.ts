import { findAll, part, render } from '../code/code.ts';
import type { SourceFile } from '../languages/parse.ts';
import { discoveryOf } from '../paths.ts';
import { type Body, type Helper, readBody } from './body.ts';
import { type Declaration, type Declarations, readDeclarations, type Suite } from './declarations.ts';
import { readHazards } from './hazards.ts';
import type { Assertion, Hazard, Skip, Unit } from './model.ts';

/** The tests of one side of a change. */
export interface Inventory {
  readonly units: Unit[];
  readonly hazards: Hazard[];
}

export function takeInventory(files: readonly SourceFile[]): Inventory {
  const declared = files.map(readDeclarations);
  const isTestCode = (each: Declaration) => !isRustProduct(each);
  const helpers = declared.flatMap(({ functions }) => functions.filter((each) => !each.isTest && isTestCode(each)));
  const library = new Map<string, Helper>(helpers.map((helper) => [helper.name, helper]));

  const bodies = new Map<Declaration, Body>();
  const bodyOf = (declaration: Declaration) => {
    const { definition, flow } = declaration;
    const body = bodies.get(declaration) ?? readBody(definition, { ...flow, conditions: [], flaw: undefined }, library);
    bodies.set(declaration, body);
    return body;
  };

  return {
    units: declared.flatMap(({ functions }) =>
      functions.filter(isTestCode).map((each) => unitOf(each, functions, bodyOf)),
    ),
    hazards: declared.flatMap((each) => hazardsOf(each, bodyOf)),
  };
}

/** Rust keeps its tests among the code that they test. */
function isRustProduct({ isTest, flow: { file }, suite }: Declaration): boolean {
  return file.path.endsWith('.rs') && !isTest && !/test/.test([file.path, ...suite.titles].join('/'));
}

function unitOf(declaration: Declaration, siblings: readonly Declaration[], bodyOf: (of: Declaration) => Body): Unit {
  const { name, offset, definition, flow, suite, isTest, marks } = declaration;
  const { file } = flow;
  const around = ancestry(suite);
  const hooks = around.flatMap((each) => each.hooks).map(bodyOf);
  const parameters = new Set(part(definition, 0).parts.map((parameter) => parameter.name));
  const fixtures = siblings.filter(
    (each) => parameters.has(each.name) && each.marks.some(({ path }) => path.endsWith('fixture')),
  );
  const body = bodyOf(declaration);
  const setUp = [...around, ...hooks, ...fixtures.map(bodyOf), body];

  const conditions = flow.conditions.filter(({ isEnforced }) => !isEnforced).map(({ holds }) => render(holds));
  const guards: Skip[] = (flow.flaw ? [''] : conditions.map((text) => `!${text}`)).map((condition) => ({
    file,
    offset,
    condition,
  }));
  const expected = marks.find(({ path }) => file.dialect.expectsError?.test(path));
  const details = expected?.links.at(-1)?.args ?? [];
  const key = `throws ${details.map(render).join(', ')}`;
  const throws: Assertion[] = expected
    ? [
        {
          file,
          offset,
          relation: 'throws',
          operands: details,
          resolved: details,
          written: key,
          meant: key,
          conditions: [],
          strength: details.length > 0 ? 'exact' : 'partial',
        },
      ]
    : [];
  const inverted = (each: Assertion): Assertion => ({
    ...each,
    conditions: [...each.conditions, 'the test is not expected to throw'],
  });
  const redefined = siblings.filter((each) => !each.isTest && !isRustProduct(each)).map((each) => each.name);
  const assigned = findAll(
    definition,
    ({ kind, parts }) => kind === 'function' || (/^(assign|declare)$/.test(kind) && parts[1]?.kind === 'function'),
  );

  return {
    file,
    offset,
    name,
    suites: suite.titles,
    isTest: isTest && discoveryOf(file.path) > 0,
    body: part(definition, 1),
    skips: [...guards, ...setUp.flatMap(({ skips }) => skips)],
    assertions: [...throws, ...(expected ? body.assertions.map(inverted) : body.assertions)],
    rows: [...new Set([...flow.tables.flatMap(({ rows = [] }) => rows), ...body.rows])],
    fakes: new Set([
      ...setUp.flatMap(({ fakes }) => [...fakes]),
      ...redefined,
      ...assigned.map((each) => each.name || part(each, 0).name),
    ]),
  };
}

function ancestry(suite: Suite | undefined): Suite[] {
  return suite ? [suite, ...ancestry(suite.parent)] : [];
}

function hazardsOf({ top, flow, functions, focused }: Declarations, bodyOf: (of: Declaration) => Body): Hazard[] {
  const isShared = !functions.some(({ isTest }) => isTest);
  const skips = isShared
    ? [...top.skips.filter(({ offset }) => offset > 0), ...top.hooks.flatMap((hook) => bodyOf(hook).skips)]
    : [];
  const isRust = flow.file.path.endsWith('.rs');
  const roots = isRust
    ? functions
        .filter((each) => !isRustProduct(each) || flow.file.dialect.builtIn.test(each.name))
        .map(({ definition }) => definition)
    : [flow.file.root];
  return [
    ...roots.flatMap((root) => readHazards(root, flow)),
    ...focused.map(
      (place): Hazard => ({ ...place, rule: 'test-focused', message: 'A test is focused, so the others do not run.' }),
    ),
    ...(isRust ? [] : skips).map(
      (skip): Hazard => ({ ...skip, rule: 'test-skipped', message: 'This set-up skips the tests that use it.' }),
    ),
  ];
}
