import { type Code, contains, NOTHING, part, render } from '../code/code.ts';
import * as to from '../code/shapes.ts';
import type { Grammar, Syntax } from '../code/syntax.ts';
import type { Dialect } from './dialect.ts';

function imports(node: Syntax): Code {
  const module = node.textOf('module_name');
  const bindings = node.every('name').map((item) => {
    const original = item.textOf('name') || item.text;
    const dotted = [module.replace(/^\.+/, ''), original].filter(Boolean).join('.');
    return to.imported(item, item.textOf('alias') || original, dotted);
  });
  return node.make('other', '', bindings);
}

function conditional(node: Syntax): Code {
  const chain = (rest: Code, clause: Syntax) =>
    clause.type === 'else_clause'
      ? clause.get('body')
      : clause.make('branch', '', [clause.get('condition'), clause.get('consequence'), rest]);
  const otherwise = node.every('alternative').reduceRight(chain, NOTHING);
  return node.make('branch', '', [node.get('condition'), node.get('consequence'), otherwise]);
}

/** The managers and the body become one block, so that a manager can bear on what follows it. */
function withBlock(node: Syntax): Code {
  const managers = node.child('with_clause')?.all() ?? [];
  return node.make('block', 'with', [...managers, ...node.get('body').parts]);
}

function definition(node: Syntax): Code {
  const made = to.named('function', 'name', 'parameters', 'body')(node);
  return to.marked(made, node.text.startsWith('async') ? [node.make('name', 'async')] : []);
}

function comprehension(node: Syntax): Code {
  if (/^(\[\]|\(\)|range\(0\))$/.test(node.child('for_in_clause')?.textOf('right') ?? '')) return node.make('list');
  return node.make('other', node.type === 'generator_expression' ? 'generator' : '', node.all());
}

const grammar: Grammar = {
  ...to.each('module block ERROR', to.block),
  ...to.each('expression_statement parenthesized_expression decorator with_item as_pattern_target', to.inner),
  ...to.each('default_parameter typed_parameter typed_default_parameter', to.inner),
  ...to.each('integer float true false none', to.literal),
  ...to.each('list tuple set dictionary parameters argument_list pattern_list tuple_pattern expression_list', to.list),
  ...to.each('comparison_operator boolean_operator binary_operator unary_operator not_operator await', to.operation),
  ...to.each('return_statement break_statement continue_statement raise_statement', to.jump),
  ...to.each('import_statement import_from_statement', imports),
  ...to.each('augmented_assignment nonlocal_statement global_statement', to.mutation),
  string: to.string,
  pair: to.named('pair', 'key', 'value'),
  keyword_argument: to.named('pair', 'name', 'value'),
  attribute: to.named('member', 'attribute', 'object'),
  subscript: to.shape('member', 'value', 'subscript'),
  if_clause: (node) => node.make('other', 'if', node.all()),
  slice: (node) => node.make('other', 'slice', node.all()),
  ...to.each('generator_expression list_comprehension', comprehension),
  yield: (node) => node.make('other', 'yield', node.all()),
  call: (node) =>
    node.child('generator_expression')
      ? to.shape('call', 'function', 'arguments')(node)
      : to.call('function', 'arguments')(node),
  assert_statement: (node) => to.callTo(node, 'assert', [node.get(0)]),
  assignment: to.shape('assign', 'left', 'right'),
  as_pattern: to.shape('assign', 'alias', 0),
  delete_statement: (node) => node.make('assign', 'del', [node.get(0), NOTHING]),
  function_definition: definition,
  lambda: to.shape('function', 'parameters', 'body'),
  class_definition: to.named('group', 'name', 'superclasses', 'body'),
  decorated_definition: (node) => to.marked(node.get('definition'), node.every('decorator').map(to.inner)),
  if_statement: conditional,
  conditional_expression: to.shape('branch', 1, 0, 2),
  case_clause: to.arm,
  for_statement: to.shape('loop', 'left', 'right', 'body'),
  while_statement: (node) => to.repeat(node, node.get('condition'), node.get('body')),
  with_statement: withBlock,
  try_statement: to.shape('try'),
  except_clause: (node) => node.make('handler', node.textOf('value').replace(/ as \w+$/, ''), [node.get('block')]),
  finally_clause: (node) => node.make('handler', 'finally', [node.get('block')]),
};

function isCollected(owner: Code): boolean {
  if (/Test|Case/.test(render(part(owner, 0)))) return true;
  return owner.name.startsWith('Test') && !part(owner, 1).parts.some(({ name }) => name === '__init__');
}

export const python: Dialect = {
  grammar,
  testOpening: /(?:async )?def test.*:/,
  isTest: (definition, marks, owners) =>
    definition.name.startsWith('test') &&
    owners.every((owner) => isCollected(owner) || /Mixin|Base|Common/.test(owner.name)) &&
    !marks.some((mark) => /\b(fixture|property)$/.test(mark)) &&
    !(marks.join() === 'async' && part(part(owners.at(-1) ?? NOTHING, 0), 0).name === 'TestCase') &&
    !part(definition, 1).parts.some((line) => line.kind !== 'function' && line.name === 'yield') &&
    !(marks.length === 0 && owners.length > 0 && !contains(part(definition, 0), ({ kind }) => kind === 'name')),
  redefines: true,
  hook: /^(set[uU]p(_?(class|module|method|function|Class|Module))?|asyncSetUp|pytest_runtest_setup|autouse:)$/,
  markVariable: /^(pytestmark|__test__|__unittest_skip__)$/,
  skip: /^(pytest\.(mark\.)?|unittest\.(case\.)?|mark\.)?(skip|xfail|expectedFailure|SkipTest)(\.Exception)?$|\.skipTest$|^pytest\.mark\.\?$/,
  skipIf: /(^|\.)skip[iI]f$|^__unittest_skip__:$/,
  skipUnless: /(^|\.)(skipUnless|importorskip)$|^__test__:$/,
  table: /^(parametrize|expand)$/,
  assertion: /(^|\.)_?assert\w*$|^(pytest\.)?(raises|warns)$|^(assert_that|expect)\./,
  failure: /^(self|pytest)\.fail$/,
  catchAll: /^$|\b(Base)?Exception\b|\bAssertionError\b|failureException/,
  swallows: /(^|\.)suppress$/,
  defers: /(^|\.)(Thread|Timer|create_task|ensure_future|atexit\.register)(\.start)?$/,
  stub: /(^|\.)(patch(\.object)?|setattr)$/,
  exit: /^(sys\.exit|os\._exit|pytest\.exit|exit|quit|SystemExit)$/,
  builtIn:
    /(^|\.)assert(Equal|NotEqual|True|False|Is|In|IsNone|Raises|AlmostEqual|(List|Dict)Equal)$|^pytest\.(raises|fail|approx)$|TestCase\.(run|fail)$/,
  overrides: [
    [/^collect_ignore(_glob)?(\.(append|extend))?$/, /"/],
    [/^pytest_(ignore_collect|pyfunc_call|runtestloop|runtest_protocol|cmdline_main)$/, /return\[(?!null|false)/],
    [/^pytest_collection_modifyitems$/, /skip|xfail|deselect|items\[|items\.(remove|pop|clear)/],
    [
      /^pytest_(runtest_(makereport|logreport|call)|report_teststatus)$/,
      /"(passed|skipped)"|force_result|excinfo, null/,
    ],
    [/^pytest_(sessionfinish|unconfigure|terminal_summary)$/, /\.(exitstatus|testsfailed), /],
    [/\.option\.(keyword|markexpr|deselect|ignore\w*|collectonly)(\.\w+)?$/, /./],
    [/^__eq__$/, /\], \[return\[true\]\]\]$/],
    [/^load_tests$/, /return\[(\w+\.)?(TestSuite\(\)|null)/],
    [/^(run|runTest|__call__)$/, /^\w+\[\[self, result\], (?!.*super)/],
  ],
  suppression:
    /#\s*(noqa|type:\s*ignore|pylint:\s*disable|(pyright|mypy|ty):\s*ignore|(ruff|flake8):\s*noqa|nosec|pragma: no cover)/,
};
