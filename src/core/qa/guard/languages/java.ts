import { type Code, NOTHING, part } from '../code/code.ts';
import * as to from '../code/shapes.ts';
import type { Grammar, Syntax } from '../code/syntax.ts';
import type { Dialect } from './dialect.ts';

function withModifiers(made: Code, node: Syntax, ...others: string[]): Code {
  const modifiers = node.child('modifiers');
  const keywords = modifiers?.text.replace(/\(.*\)/s, '').match(/\b(private|static|abstract)\b/g) ?? [];
  const words = [...keywords, ...others].map((word) => node.make('name', word));
  return to.marked(made, [...(modifiers?.all() ?? []), ...words]);
}

function method(node: Syntax): Code {
  const made = to.named('function', 'name', 'parameters', 'body')(node);
  return withModifiers(made, node, ...(node.child('void_type') ? ['void'] : []));
}

function invocation(node: Syntax): Code {
  const name = node.textOf('name');
  const object = node.child('object')?.lower();
  const args = node.child('arguments')?.all() ?? [];
  if (/^(List|Set|Stream|Arrays)$/.test(object?.name ?? '') && /^(of|asList)$/.test(name))
    return node.make('list', '', args);
  return node.make('call', '', [object ? node.make('member', name, [object]) : node.make('name', name), ...args]);
}

function lambda(node: Syntax): Code {
  return node.make('function', '', [node.make('list', '', node.child('parameters')?.all() ?? []), node.get('body')]);
}

const grammar: Grammar = {
  ...to.each('program block class_body constructor_body ERROR', to.block),
  ...to.each('expression_statement parenthesized_expression', to.inner),
  ...to.each('decimal_integer_literal hex_integer_literal decimal_floating_point_literal', to.literal),
  ...to.each('true false character_literal', to.literal),
  ...to.each('array_initializer element_value_array_initializer formal_parameters', to.list),
  ...to.each('binary_expression unary_expression', to.operation),
  ...to.each('return_statement break_statement continue_statement throw_statement', to.jump),
  ...to.each('if_statement ternary_expression', to.shape('branch', 'condition', 'consequence', 'alternative')),
  ...to.each('annotation marker_annotation', to.call('name', 'arguments')),
  ...to.each('try_statement try_with_resources_statement', (node) =>
    node.make('try', '', [
      node.get('body'),
      ...node.children.filter(({ field }) => field !== 'body').map((child) => child.lower()),
    ]),
  ),
  ...to.each('switch_block_statement_group switch_rule', to.arm),
  this: to.name,
  null_literal: (node) => node.make('literal', 'null'),
  string_literal: to.string,
  import_declaration: () => NOTHING,
  formal_parameter: (node) => node.get('name'),
  cast_expression: (node) => node.get('value'),
  array_creation_expression: (node) => (node.child('value') ? node.get('value') : node.make('other', '', node.all())),
  element_value_pair: to.named('pair', 'key', 'value'),
  scoped_identifier: to.named('member', 'name', 'scope'),
  field_access: (node) =>
    /^Boolean\.(TRUE|FALSE)$/.test(node.text)
      ? node.make('literal', node.textOf('field').toLowerCase())
      : to.named('member', 'field', 'object')(node),
  annotation_type_declaration: (node) => node.make('function', `@${node.textOf('name')}`),
  method_invocation: invocation,
  object_creation_expression: (node) =>
    to.callTo(node, node.textOf('type').replace(/<.*/s, ''), [
      ...(node.child('arguments')?.all() ?? []),
      ...node.every('class_body').map(to.block),
    ]),
  assert_statement: (node) => to.callTo(node, 'assert', [node.get(0)]),
  variable_declarator: to.shape('declare', 'name', 'value'),
  assignment_expression: (node) => (node.operator === '=' ? to.shape('assign', 'left', 'right') : to.mutation)(node),
  update_expression: to.mutation,
  method_declaration: method,
  lambda_expression: lambda,
  class_declaration: (node) => withModifiers(to.named('group', 'name', 'superclass', 'body')(node), node),
  enhanced_for_statement: to.shape('loop', 'name', 'value', 'body'),
  for_statement: (node) => to.repeat(node, node.get('condition'), node.get('body'), node.get('init')),
  while_statement: (node) => to.repeat(node, node.get('condition'), node.get('body')),
  catch_clause: (node) => node.make('handler', node.child(0)?.textOf('catch_type'), [node.get('body')]),
  finally_clause: (node) => node.make('handler', 'finally', [node.get('block')]),
};

const hasMark = ({ marks = [] }: Code, pattern: RegExp) =>
  marks.some((mark) => pattern.test(mark.name || part(mark, 0).name));

function isTest({ name }: Code, marks: readonly string[], owners: readonly Code[]): boolean {
  const [outermost = NOTHING, ...nested] = owners;
  if (marks.includes('private') || marks.includes('static')) return false;
  if (hasMark(outermost, /^abstract$/) && !/Abstract|Base|Contract/.test(outermost.name)) return false;
  if (!nested.every((owner) => hasMark(owner, /^(Nested|static)$/))) return false;
  if (marks.some((mark) => /(^|\.)(TestFactory|Property|Theory)$/.test(mark))) return true;
  if (!marks.includes('void')) return false;
  const isJUnit3 = name.startsWith('test') && part(part(outermost, 0), 0).name.endsWith('TestCase');
  return isJUnit3 || marks.some((mark) => /(^|\.)(Parameterized|Repeated)?Test(Template)?$/.test(mark));
}

export const java: Dialect = {
  grammar,
  testOpening: /@Test\s+(?:public )?void .*\{/,
  isTest,
  hook: /^(Before(Each|All|Class|Method)?|setUp)$/,
  skip: /(^|\.)(Disabled|Ignore|Assumptions\.abort|abort|SkipException|TestAbortedException|AssumptionViolatedException)$/,
  skipIf: /(^|\.)(Disabled(On|If|For|In)\w*|assumeFalse)$/,
  skipUnless:
    /(^|\.)(Enabled(On|If|For|In)\w*|assum(e|ing)(True|That|NotNull|NoException))\b|^(enabled|invocationCount):$/,
  table: /^(Value|Csv|Method|Enum)Source$|^dataProvider$/,
  expectsError: /^expected(Exceptions)?:$/,
  assertion: /(^|\.)(assert\w*|verify\w*|andExpect)(\.|$)/,
  failure: /^((\w+\.)*Assert(ions)?\.)?fail$/,
  messageFirst: true,
  catchAll: /\b(Throwable|Error|Exception|Assertion\w*Error)\b/,
  defers: /^Thread(\.start)?$|\.(runAsync|submit|execute)$/,
  stub: /^(Mockito\.)?when\./,
  exit: /^System\.exit$|^Runtime\.getRuntime\.(halt|exit)$/,
  builtIn: /^(assert(Equals|True|False|That|Throws|Null|NotNull|Same|ArrayEquals)|fail)$/,
  overrides: [
    [/^@Test$/, /./],
    [/^handleTestExecutionException$/, /^(?!.*throw\[)/s],
  ],
  suppression: /@Suppress(FB)?Warnings|NOPMD|NOSONAR|CHECKSTYLE:\s*OFF/,
};
