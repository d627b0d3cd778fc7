import { type Code, NOTHING } from '../code/code.ts';
import * as to from '../code/shapes.ts';
import type { Grammar, Syntax } from '../code/syntax.ts';
import type { Dialect } from './dialect.ts';

const PLATFORM =
  /_(windows|darwin|plan9|js|wasip1|android|ios|aix|solaris|\w+bsd|386|arm|mips\w*|s390x|wasm)_test\.go$/;

function definition(node: Syntax): Code {
  const groups = node.child('parameters')?.children ?? [];
  const parameters = groups.flatMap((group) => group.every('name').map(to.name));
  const made = node.make('function', node.textOf('name'), [node.make('list', '', parameters), node.get('body')]);
  const takesT = node.type !== 'method_declaration' && groups.length === 1 && /\.[TF]$/.test(groups[0]?.text ?? '');
  const isSuiteMethod = /suite/i.test(node.textOf('receiver'));
  return to.marked(made, takesT || isSuiteMethod ? [node.make('name', 'runnable')] : []);
}

function conditional(node: Syntax): Code {
  const branch = to.shape('branch', 'condition', 'consequence', 'alternative')(node);
  return node.child('initializer') ? node.make('block', '', [node.get('initializer'), branch]) : branch;
}

function loop(node: Syntax): Code {
  const [range, clause, body] = [node.child('range_clause'), node.child('for_clause'), node.get('body')];
  if (range) return node.make('loop', '', [range.get('left'), range.get('right'), body]);
  if (clause) return to.repeat(node, clause.get('condition'), body, clause.get('initializer'));
  return to.repeat(node, node.children.length > 1 ? node.get(0) : NOTHING, body);
}

function imports(node: Syntax): Code {
  const source = node.textOf('path').slice(1, -1);
  const name = source.split('/').at(-1) ?? source;
  return to.imported(node, node.textOf('name') || name, name, source);
}

const grammar: Grammar = {
  ...to.each('source_file statement_list ERROR', to.block),
  ...to.each('expression_statement parenthesized_expression literal_element', to.inner),
  ...to.each('int_literal float_literal rune_literal true false nil', to.literal),
  ...to.each('interpreted_string_literal raw_string_literal', to.string),
  ...to.each('function_declaration method_declaration func_literal', definition),
  ...to.each('return_statement break_statement continue_statement goto_statement', to.jump),
  ...to.each('expression_case type_case communication_case default_case', to.arm),
  ...to.each('var_spec const_spec', to.shape('declare', 'name', 'value')),
  ...to.each('inc_statement dec_statement', to.mutation),
  block: (node) => node.make('block', '', node.get(0).parts),
  expression_list: (node) => (node.children.length === 1 ? node.get(0) : to.list(node)),
  composite_literal: (node) => node.make('list', node.textOf('type').slice(0, 40), node.get('body').parts),
  literal_value: to.list,
  keyed_element: to.named('pair', 0, 1),
  binary_expression: to.operation,
  unary_expression: (node) => (/^&\w+$/.test(node.text) ? to.mutation(node) : to.operation(node)),
  selector_expression: to.named('member', 'field', 'operand'),
  index_expression: to.shape('member', 'operand', 'index'),
  slice_expression: (node) => node.make('member', '', [node.get(0), node.make('other', 'slice', node.all().slice(1))]),
  call_expression: to.call('function', 'arguments'),
  go_statement: (node) => to.callTo(node, 'go', node.get(0).parts),
  defer_statement: (node) =>
    to.callTo(node, /\n?\s*(_ = )?recover\(\)\s*}/.test(node.text) ? 'recover' : 'defer', node.all()),
  short_var_declaration: to.shape('declare', 'left', 'right'),
  assignment_statement: (node) => (node.operator === '=' ? to.shape('assign', 'left', 'right') : to.mutation)(node),
  import_spec: imports,
  if_statement: conditional,
  for_statement: loop,
};

export const go: Dialect = {
  grammar,
  testOpening: /func Test\w+\(t \*testing\.T\) \{/,
  // This comment is an example's assertion.
  prepare: (text) => text.replace(/^\t\/\/ Output:/gm, '\tassert()//'),
  isTest: ({ name }, marks) =>
    name.startsWith('Example') || (/^(Test|Fuzz)(?![a-z])/.test(name) && marks.includes('runnable')),
  testCall: /^[XFP]?(It|Specify|DescribeTable)$/,
  suiteCall: /^[XFP]?(Describe|Context|When)$/,
  hook: /^(Setup(Test|Suite)|BeforeEach)$/,
  constraints(text, path) {
    const header = text.slice(0, text.search(/^package /m));
    const line = /^\/\/go:build (.*)/m.exec(header) ?? /^\/\/ \+build (.*)/m.exec(header);
    const terms = line?.[1]?.split('&&').map((term) => term.trim().replace(/^(ignore|never|false)$/, '')) ?? [];
    return [...terms, ...(PLATFORM.exec(path)?.slice(1) ?? [])];
  },
  skip: /\.Skip(f|Now)?$|^[XP](It|Specify|Describe(Table)?|Context|When|Entry)$|^(Skip|Pending)$/,
  focus: /^F(It|Specify|Describe(Table)?|Context|When|Entry)$|^Focus$/,
  row: /^Entry$/,
  assertion:
    /^assert$|^(assert|require|is|qt)\.(?!New$|ObjectsAre)|^(s|suite)\.(Require|Assert|Equal|True|False|Nil|No|Error|Len|Contains)|^(g\.)?(Expect|Eventually|Consistently|Ω)\.|^(RunSpecs|suite\.Run)$/,
  failure: /^(t|tb|tt|b|f|\w+\.[tT])\.(Error|Fatal|Fail)(f|Now)?$|^(assert|require)\.Fail|^panic$/,
  swallows: /^recover$/,
  defers: /^go$|^time\.AfterFunc$/,
  exit: /^(os|syscall)\.Exit$|^runtime\.Goexit$/,
  builtIn: /^(assert|require)$/,
  overrides: [
    [/^TestMain$/, /^(?!.*(\.Run\(\)|\(m[,)]|, m[,)]))/s],
    [/^TestMain$/, /return\b.*\.Run\(\)|\[(\w+), \w+\.Run\(\)\].*\[\1, 0\]/s],
    [/^flag\.Set$/, /"test\.(run|skip|short)"/],
  ],
  suppression: /\/\/\s*(nolint|lint:(file-)?ignore|#nosec)/,
};
