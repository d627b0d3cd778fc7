import { type Code, NOTHING, not, part, render } from '../code/code.ts';
import * as to from '../code/shapes.ts';
import type { Grammar, Syntax } from '../code/syntax.ts';
import type { Dialect } from './dialect.ts';
import { argumentsOf } from './rust-macros.ts';

/** Attributes stand before their item, or inside it. */
function items(node: Syntax): Code {
  const statements: Code[] = [];
  let pending: Code[] = [];
  for (const child of node.children) {
    if (child.type === 'attribute_item') pending.push(...attribute(child));
    else if (child.type !== 'inner_attribute_item') {
      statements.push(configured(child.lower(), pending));
      pending = [];
    }
  }
  return to.marked(node.make('block', '', statements), node.every('inner_attribute_item').flatMap(attribute));
}

function configured(item: Code, marks: readonly Code[]): Code {
  const condition = marks.find((mark) => part(mark, 0).name === 'cfg');
  if (!condition || /^(function|group|definition|other)$/.test(item.kind)) return to.marked(item, marks);
  return { ...item, kind: 'branch', name: '', parts: [part(condition, 1), item] };
}

/** `cfg(all(a, b))` becomes two marks `cfg(…)`, and `cfg_attr(a, ignore)` becomes `cfg(!a)`. */
function attribute(item: Syntax): Code[] {
  const node = item.child('attribute') ?? item;
  const [path, args] = [node.get(0), node.child('value') ? [node.get('value')] : argumentsOf(node.child('arguments'))];
  const [first = NOTHING, ...rest] = args;
  const terms = (term: Code): Code[] => (part(term, 0).name === 'all' ? term.parts.slice(1).flatMap(terms) : [term]);
  const cfg = (condition: Code) => to.callTo(node, 'cfg', [condition]);
  if (path.name === 'cfg') return terms(first).map(predicate).map(cfg);
  if (path.name !== 'cfg_attr') return [node.make('call', '', [path, ...args])];
  return rest.map((mark) => (/^(ignore|should_panic)/.test(render(mark)) ? cfg(not(predicate(first))) : mark));
}

function predicate(term: Code): Code {
  const [{ name } = NOTHING, ...args] = term.parts;
  const truth = (value: boolean): Code => ({ ...term, kind: 'literal', name: String(value), parts: [] });
  if (term.name === 'test') return truth(true);
  if (term.name === 'FALSE') return truth(false);
  if (term.kind !== 'call') return term;
  if (name === 'not') return not(predicate(part(term, 1)));
  const join = (left: Code, right: Code): Code => ({
    ...term,
    kind: 'operation',
    name: name === 'all' ? '&&' : '||',
    parts: [left, right],
  });
  return args.length > 0 ? args.map(predicate).reduce(join) : truth(name === 'all');
}

function macro(node: Syntax): Code {
  const [name, args] = [node.get('macro'), argumentsOf(node.child('token_tree'))];
  if (name.name === 'stringify') return node.make('literal', `"${node.text}`);
  if (name.name === 'cfg') return predicate(args[0] ?? NOTHING);
  return name.name === 'vec' ? node.make('list', '', args) : node.make('call', '', [name, ...args]);
}

function declaration(node: Syntax): Code {
  const declared = to.shape('declare', 'pattern', 'value')(node);
  const otherwise = node.child('alternative');
  if (otherwise) return node.make('branch', '', [not(node.make('other', 'let', declared.parts)), otherwise.lower()]);
  const isLazy = node.child('value')?.type === 'async_block' && node.textOf('pattern').startsWith('_');
  return isLazy ? to.callTo(node, 'spawn', part(declared, 1).parts.slice(1)) : declared;
}

/** rstest takes a table from a parameter's `#[values(…)]`. */
function definition(node: Syntax): Code {
  const parameters = node.child('parameters');
  const marks = parameters?.every('attribute_item').flatMap(attribute) ?? [];
  const tables = marks
    .filter((mark) => part(mark, 0).name === 'values')
    .map((mark) => to.callTo(node, 'values', [node.make('list', '', mark.parts.slice(1))]));
  return to.marked(to.named('function', 'name', 'parameters', 'body')(node), tables);
}

const closure = (node: Syntax, body: Code) => node.make('function', '', [NOTHING, body]);

const grammar: Grammar = {
  ...to.each('source_file block declaration_list ERROR', items),
  ...to.each(
    'expression_statement parenthesized_expression else_clause generic_function type_cast_expression',
    to.inner,
  ),
  ...to.each('parameter unsafe_block', to.inner),
  ...to.each('integer_literal float_literal boolean_literal char_literal', to.literal),
  ...to.each('string_literal raw_string_literal', to.string),
  ...to.each('array_expression tuple_expression tuple_pattern parameters closure_parameters', to.list),
  ...to.each('binary_expression unary_expression range_expression', to.operation),
  ...to.each('return_expression break_expression continue_expression', to.jump),
  ...to.each('const_item static_item', to.shape('declare', 'name', 'value')),
  self: to.name,
  try_expression: (node) => to.marked(node.get(0), [node.make('name', '?')]),
  compound_assignment_expr: to.mutation,
  reference_expression: (node) =>
    node.child('mutable_specifier') ? node.make('assign', '', [node.get('value'), NOTHING]) : node.get('value'),
  await_expression: (node) => node.make('operation', 'await', node.all()),
  field_initializer: to.named('pair', 'field', 'value'),
  field_expression: to.named('member', 'field', 'value'),
  scoped_identifier: to.named('member', 'name', 'path'),
  call_expression: to.call('function', 'arguments'),
  macro_invocation: macro,
  macro_definition: (node) => {
    const rules = node.every('macro_rule').flatMap((rule) => argumentsOf(rule.child('right')));
    return node.make('function', node.textOf('name'), [NOTHING, node.make('block', '', rules)]);
  },
  use_as_clause: (node) => to.imported(node, node.textOf('alias'), node.textOf('path').replaceAll('::', '.')),
  let_declaration: declaration,
  assignment_expression: to.shape('assign', 'left', 'right'),
  function_item: definition,
  closure_expression: to.shape('function', 'parameters', 'body'),
  async_block: (node) => to.callTo(node, 'async', [closure(node, node.get('block'))]),
  mod_item: to.named('group', 'name', 'bases', 'body'),
  if_expression: to.shape('branch', 'condition', 'consequence', 'alternative'),
  match_arm: to.arm,
  for_expression: to.shape('loop', 'pattern', 'value', 'body'),
  while_expression: (node) => to.repeat(node, node.get('condition'), node.get('body')),
  loop_expression: (node) => to.repeat(node, NOTHING, node.get('body')),
};

export const rust: Dialect = {
  grammar,
  testOpening: /#\[(?:\w+::)?test\]\n\s*(?:async )?fn .*\{/,
  // A macro that wraps whole tests is read as a module.
  prepare: (text) => text.replace(/^( *)\w{3}(\w+)! \{(?=\s*(#\[|use |(pub |async )*fn ))/gm, '$1mod $2 {'),
  isTest: (_, marks) => marks.some((mark) => /(^|[._])test$|^(rstest|test_case|quickcheck)$/.test(mark)),
  inlineTests: /#!?\[[^\]]*test/,
  skip: /^ignore$/,
  skipUnless: /^cfg$/,
  table: /^values$/,
  row: /^(case(\.\w+)?|test_case)$/,
  expectsError: /^should_panic$/,
  assertion: /(^|\.)(debug_|prop_)?assert\w*$|\.(unwrap|expect)_err$/,
  failure: /^(panic|unreachable|bail)$/,
  swallows: /catch_unwind(\.(ok|is_ok|is_err))?$/,
  defers: /(^|\.)spawn$|^async$/,
  exit: /(^|\.)process\.exit$|^exit$/,
  builtIn: /^(assert(_eq|_ne)?|panic)$/,
  suppression: /#!?\[(allow|expect)\(/,
};
