import { type Code, NOTHING, part, stringOf } from '../code/code.ts';
import * as to from '../code/shapes.ts';
import type { Grammar, Syntax } from '../code/syntax.ts';
import type { Dialect } from './dialect.ts';

/** The name that one of Node's own modules goes by, whatever it is imported as. */
function moduleName(source: string): string | undefined {
  if (source === 'tap') return 't';
  return source === 'tape' ? 'test' : /^(?:node:)?(assert|test|process)(?:\/strict)?$/.exec(source)?.[1];
}

function imports(node: Syntax): Code {
  const source = stringOf(node.get('source')) ?? '';
  const module = moduleName(source);
  const bindings = (node.child('import_clause')?.children ?? []).flatMap((clause) => {
    const local = clause.textOf(0) || clause.text;
    if (clause.type !== 'named_imports') return to.imported(clause, local, module ?? local, source);
    const prefix = module && module !== 'test' ? `${module}.` : '';
    return clause.children.map((item) => to.imported(item, item.textOf(-1), prefix + item.textOf('name'), source));
  });
  return node.make('other', '', bindings);
}

function declarator(node: Syntax): Code {
  const [target, value] = [node.get('name'), node.get('value')];
  const source = part(value, 0).name === 'require' ? stringOf(part(value, 1)) : undefined;
  if (source === undefined) return node.make('declare', '', [target, value]);
  const module = moduleName(source);
  if (target.kind === 'name') return to.imported(node, target.name, module ?? target.name, source);
  const prefix = module && module !== 'test' ? `${module}.` : '';
  const bindings = target.parts.map((item) => to.imported(node, part(item, 0).name, prefix + item.name, source));
  return node.make('other', '', bindings);
}

function call(node: Syntax): Code {
  const template = node.child('template_string');
  if (!template) return to.call('function', 'arguments')(node);
  const rows = template.text.split('\n').filter((line) => line.includes('${'));
  const table = rows.map((row) => node.make('literal', `"${row.replace(/\s+/g, '')}`));
  return node.make('call', '', [node.get('function'), node.make('list', '', table)]);
}

function definition(node: Syntax): Code {
  const parameters = node.child('parameters')?.all() ?? (node.child('parameter') ? [node.get('parameter')] : []);
  const made = node.make('function', node.textOf('name'), [node.make('list', '', parameters), node.get('body')]);
  const modifiers = [/^async\b/.test(node.text) && 'async', node.type.startsWith('generator') && 'generator'];
  const marks = modifiers.flatMap((word) => (word ? node.make('name', word) : []));
  return to.marked(made, marks);
}

const shorthand = (node: Syntax) => node.make('pair', node.text, [to.name(node)]);

const grammar: Grammar = {
  ...to.each('program statement_block class_body ERROR', to.block),
  ...to.each('expression_statement parenthesized_expression non_null_expression else_clause', to.inner),
  ...to.each('as_expression satisfies_expression required_parameter optional_parameter assignment_pattern', to.inner),
  ...to.each('number true false null undefined regex', to.literal),
  ...to.each('string template_string', to.string),
  ...to.each('array object array_pattern object_pattern', to.list),
  ...to.each('pair pair_pattern', to.named('pair', 'key', 'value')),
  ...to.each('shorthand_property_identifier shorthand_property_identifier_pattern', shorthand),
  ...to.each('binary_expression unary_expression await_expression spread_element', to.operation),
  ...to.each('augmented_assignment_expression update_expression', to.mutation),
  ...to.each('function_declaration function_expression arrow_function method_definition', definition),
  ...to.each('generator_function generator_function_declaration', definition),
  ...to.each('class class_declaration abstract_class_declaration', to.named('group', 'name', 'class_heritage', 'body')),
  ...to.each('if_statement ternary_expression', to.shape('branch', 'condition', 'consequence', 'alternative')),
  ...to.each('return_statement break_statement continue_statement throw_statement', to.jump),
  ...to.each('switch_case switch_default', to.arm),
  this: to.name,
  import_statement: imports,
  export_statement: (node) => node.make('other', 'export', node.all()),
  variable_declarator: declarator,
  assignment_expression: to.shape('assign', 'left', 'right'),
  member_expression: to.named('member', 'property', 'object'),
  subscript_expression: to.shape('member', 'object', 'index'),
  call_expression: call,
  new_expression: to.call('constructor', 'arguments'),
  for_in_statement: to.shape('loop', 'left', 'right', 'body'),
  for_statement: (node) => to.repeat(node, node.get('condition'), node.get('body'), node.get('initializer')),
  while_statement: (node) => to.repeat(node, node.get('condition'), node.get('body')),
  do_statement: (node) => to.repeat(node, NOTHING, node.get('body')),
  try_statement: to.shape('try'),
  catch_clause: (node) => node.make('handler', '', [node.get('body')]),
  finally_clause: (node) => node.make('handler', 'finally', [node.get('body')]),
};

const RUNNER = String.raw`^(?:(?:globalThis|global|vitest|Deno)\.)?`;
const VARIANTS = String.raw`(?:\.(?:skip|only|todo|each|for|concurrent|sequential|serial|parallel|shuffle|failing|fails?|fixme|skipIf|todoIf|runIf|if|ignore|extend|bind|\?))*$`;

export const javascript: Dialect = {
  grammar,
  testOpening: /(?:it|test)\(['"`].*\{/,
  testCall: new RegExp(String.raw`${RUNNER}(?:test\.|t\.)?[xf]?(?:it|test|specify)${VARIANTS}`),
  suiteCall: new RegExp(String.raw`${RUNNER}(?:test\.)?[xf]?(?:describe|context|suite)${VARIANTS}`),
  passesContext: true,
  hook: /^(test\.)?(before(Each|All)?|setup|suiteSetup)$/,
  skip: /^x(it|test|specify|describe|context|suite)\b|^(it|test|specify|describe|context|suite|this|t|ctx)\.(\w+\.)*(skip|todo|failing|fails|fixme|ignore)\b|^(it|test|describe)\.\?|^(skip|pending)$|^test\.fail$|^(testInfo|test\.info)\.(skip|fixme|fail)$/,
  skipIf: /\.(skipIf|todoIf)\b|^(skip|todo|fails|ignore|expectFailure):$/,
  skipUnless: /^(it|test|describe)\.(\w+\.)*(runIf|if)\b/,
  focus: /^f(it|describe)\b|\.only\b|^only:$/,
  table: /^(each|for)$/,
  assertion:
    /^(chai\.)?(expect(?!\.(extend|any|\w+Containing|stringMatching|add\w+|[gs]etState)\b)|assert)|\.should\.|^t\.(assert\.\w+|expect\..*|is|not|ok|notOk|true|false|truthy|falsy|\w*[eE]quals?|same|like|match|regex|throws\w*|rejects|snapshot)$|\.expect$/,
  failure: /^((assert|expect|t|done)\.)?(fail|unreachable)$/,
  promised: [
    [
      /^expectAsync\.|^(t\.)?expect\.(\w+\.)*(resolves|rejects|poll|eventually)\b|^assert\.(rejects|doesNotReject)$|throwsAsync$/,
    ],
    [
      /^expect\..*\bto(Have(?!Length|Property|Been)|ContainText|Be(Visible|Hidden|Enabled|Disabled|Checked|Focused|Attached)|Pass)/,
      /@playwright\/test|async \(\{ page\b/,
    ],
  ],
  catchAll: /^$/,
  swallows: /^Promise\.(allSettled|any|race)$/,
  defers: /^(set(Timeout|Immediate|Interval)|queueMicrotask|process\.nextTick|(vi\.)?waitFor)$|\.(then|catch|finally)$/,
  stub: /^(jest|vi|sinon|(t\.)?mock)\.(mock|doMock|spyOn|stub|replace|method|module|unstable_mockModule)\b|^spyOn\.(?!and\.callThrough)/,
  exit: /^(globalThis\.)?(process|Deno)\.(exit|reallyExit)$/,
  builtIn:
    /^((globalThis|global|window|chai)\.)?(expect|assert(\.\w+)*|it|test|describe)$|^(node:)?assert\/strict$|^node:assert$|^chai$/,
  overrides: [
    [/^expect\.extend$/, /\bto(Be|Equal|StrictEqual|Throw|Contain|Match)\b/],
    [/^process\.(on|once)$/, /^process\.\w+\("(exit|beforeExit)".*(exitCode, 0|exit\(0?\))|"uncaughtException"/],
    [/^process\.exitCode$/, /, 0]$/],
  ],
  suppression: /eslint-disable|oxlint-disable|biome-ignore|@ts-(ignore|nocheck|expect-error)|(istanbul|[cv]8) ignore/,
};
