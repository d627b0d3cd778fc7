import { type Code, NOTHING, not, part } from '../code/code.ts';
import * as to from '../code/shapes.ts';
import type { Grammar, Syntax } from '../code/syntax.ts';
import type { Dialect } from './dialect.ts';

const CLAUSES = new Set(['rescue', 'ensure']);

/** A name alone on a line is a call, and a body with a `rescue` is a `try`. */
function body(node: Syntax): Code {
  const statement = (child: Syntax) => (child.type === 'identifier' ? to.callTo(child, child.text, []) : child.lower());
  const block = node.make('block', '', node.children.filter(({ type }) => !CLAUSES.has(type)).map(statement));
  const handlers = node.children.filter(({ type }) => CLAUSES.has(type)).map(statement);
  return handlers.length > 0 ? node.make('try', '', [block, ...handlers]) : block;
}

function call(node: Syntax): Code {
  const name = node.textOf('method') || 'call';
  const args = [...(node.child('arguments')?.all() ?? []), ...node.every('block').map((block) => block.lower())];
  if (!node.child('receiver')) return name === 'raise' ? node.make('jump', 'throw', args) : to.callTo(node, name, args);
  return node.make('call', '', [node.make('member', name, [node.get('receiver')]), ...args]);
}

function conditional(node: Syntax): Code {
  const condition = node.get('condition');
  const child = node.child('consequence') ?? node.child('body');
  const then = child?.type === 'identifier' ? to.callTo(child, child.text, []) : (child?.lower() ?? NOTHING);
  return node.make('branch', '', [
    node.type.startsWith('unless') ? not(condition) : condition,
    then,
    node.get('alternative'),
  ]);
}

function assignment(node: Syntax): Code {
  const target = node.get('left');
  return node.make('assign', '', [target.kind === 'call' ? part(target, 0) : target, node.get('right')]);
}

const grammar: Grammar = {
  ...to.each('program body_statement block_body then else do begin ERROR', body),
  ...to.each('parenthesized_statements optional_parameter keyword_parameter', to.inner),
  ...to.each('integer float true false nil regex', to.literal),
  ...to.each('string simple_symbol', to.string),
  ...to.each('constant self instance_variable global_variable', to.name),
  ...to.each('array hash string_array symbol_array method_parameters block_parameters left_assignment_list', to.list),
  ...to.each('binary unary range', to.operation),
  ...to.each('return break next', to.jump),
  ...to.each('method singleton_method', to.named('function', 'name', 'parameters', 'body')),
  ...to.each('block do_block', to.shape('function', 'parameters', 'body')),
  ...to.each('class module', to.named('group', 'name', 'superclass', 'body')),
  ...to.each('if unless elsif if_modifier unless_modifier conditional', conditional),
  ...to.each('while while_modifier', (node) => to.repeat(node, node.get('condition'), node.get('body'))),
  ...to.each('when in_clause', to.arm),
  call,
  lambda: (node) => node.get('body'),
  bare_string: (node) => node.make('literal', `"${node.text}`),
  pair: to.named('pair', 'key', 'value'),
  scope_resolution: to.named('member', 'name', 'scope'),
  element_reference: to.shape('member', 'object', 1),
  assignment,
  operator_assignment: to.mutation,
  for: (node) => node.make('loop', '', [node.get('pattern'), node.child('value')?.get(0) ?? NOTHING, node.get('body')]),
  rescue: (node) => node.make('handler', node.textOf('exceptions'), [node.get('body')]),
  rescue_modifier: (node) => node.make('try', '', [node.get('body'), node.make('handler', '', [node.get('handler')])]),
  ensure: (node) => node.make('handler', 'finally', [body(node)]),
};

/** Minitest runs the public methods of a class that has a superclass. */
function isTest(definition: Code, _: readonly string[], owners: readonly Code[]): boolean {
  const owner = owners.at(-1) ?? NOTHING;
  const isHidden = part(owner, 1).parts.some(({ kind, parts: [callee, argument], offset }) => {
    if (kind !== 'call' || !/^(private|protected|undef_method|remove_method)$/.test(callee?.name ?? '')) return false;
    return argument ? argument.name.replace('"', '') === definition.name : offset < definition.offset;
  });
  const isPlainClass = /Test/.test(owner.name) && part(owner, 0) === NOTHING && !/Tests$|Shared/.test(owner.name);
  return definition.name.startsWith('test_') && !isHidden && !isPlainClass;
}

export const ruby: Dialect = {
  grammar,
  testOpening: /it ['"].* do|def test_\w+/,
  testCall: /^[xf]?(it|specify|example|scenario|test|its|should)$|^(skip|pending|focus)$/,
  suiteCall: /^(RSpec\.)?([xf]?(describe|context|feature)|shared_(examples(_for)?|context))$/,
  sharedCall: /^(it_behaves_like|it_should_behave_like|include_examples)$/,
  isTest,
  redefines: true,
  hook: /^(before|around|setup|config\.(before|around))$/,
  skip: /^(RSpec\.)?x(it|specify|example|scenario|describe|context|feature)$|^(self\.)?(skip|pending|omit|pend)$/,
  skipIf: /^(skip|pending|unless):$|^omit_if$/,
  skipUnless: /^if:$|^omit_unless$/,
  focus: /^(RSpec\.)?f(it|specify|example|scenario|describe|context|feature)$|^focus:?$/,
  assertion: /^(self\.)?(assert|refute)\w*$|^(expect\w*|is_expected)\.|\.(must|wont)_\w+$|(^|\.)should(_not)?$/,
  failure: /^(flunk|fail)$/,
  catchAll: /^$|\b(Exception|StandardError|Assertion\w*|ExpectationNotMetError)\b/,
  swallows: /^suppress$/,
  defers: /^Thread\.(new|start)$/,
  stub: /^allow\w*\.to$|\.(stubs?|define_singleton_method)$/,
  exit: /^((Kernel|Process)\.)?exit!?$/,
  builtIn: /^(assert(_equal|_raises|_nil|_includes|_match)?|refute|expect|eq|flunk)$/,
  overrides: [
    [/\.(filter_run\w*|(ex|in)clusion_filter|(exclude_)?pattern)$/, /^(?!.*\bfocus\b)/s],
    [/\.(failure_exit_code|error_exit_code)$/, /, 0]$/],
    [/\.dry_run$/, /, true]$/],
    [/^(runnable_methods|passed\?)$/, /./],
    [/\.around$|^around$/, /^(?!.*(\.(run|call)\w*\(|&|super|[( ](ex\w*|test|block)\)))/s],
  ],
  suppression: /#\s*(rubocop|standard):\s*(disable|todo)|#\s*:nocov:|#\s*typed:\s*(ignore|false)/,
};
