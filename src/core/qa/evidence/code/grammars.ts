import type { Node } from 'web-tree-sitter';
import type { LanguageName } from '../../../indexing/languages.ts';

/** What it takes to trace and to mutate code in one language. The names are those of its tree-sitter grammar. */
export interface Grammar {
  /** Its file in `reporters/reach/`. */
  probe: 'probe.js' | 'probe.py' | 'probe.go' | 'probe.rs' | 'probe.java';
  functions: RegExp;
  /** The nodes that hold a list of statements, and which of their children are statements. */
  blocks: RegExp;
  statements: RegExp;
  /** A branch or a body without braces, given as `parent.field>node`. */
  unbraced?: RegExp;
  /** The start of what never runs, or is not meant to, or can't hold a probe. */
  exempt?: RegExp;
  /** Its types are gone when it runs. */
  erasesTypes?: boolean;
  /** What a function can return in place of any value, if there is such a thing. */
  nothing?: string;
  /** Where there is none: a statement that returns the empty value of a function's type. */
  emptyReturn?: (definition: Node) => string;
  not: (condition: string) => string;
  /** It may stand between any two tokens, means nothing, and is not white space to a pattern. */
  padding: string;
}

const bang = (condition: string) => `!(${condition})`;

const javascript: Grammar = {
  probe: 'probe.js',
  functions: /^(?:(?:generator_)?function_(?:declaration|expression)|arrow_function|method_definition)$/,
  blocks: /^(?:program|statement_block|switch_case|switch_default)$/,
  statements: /_(?:statement|declaration)$/,
  unbraced: /^(?:\w+_statement\.(?:consequence|body)|else_clause\.)>\w+_statement$/,
  exempt: /^(?:(?:import|export) type\b|(?:export )?(?:declare|interface) )/,
  erasesTypes: true,
  nothing: 'null',
  not: bang,
  padding: '/**/',
};

export const GRAMMARS: Partial<Record<LanguageName, Grammar>> = {
  javascript,
  typescript: javascript,
  tsx: javascript,
  python: {
    probe: 'probe.py',
    functions: /^function_definition$/,
    blocks: /^(?:module|block)$/,
    statements: /_(?:statement|definition)$/,
    exempt:
      /^(?:from __future__ |if (?:\w+\.)?TYPE_CHECKING:|@(?:\w+\.)?(?:overload|abstractmethod)\b|\.\.\.$|(?:\w+\.)?assert_never\()/,
    erasesTypes: true,
    nothing: 'None',
    not: (condition) => `not (${condition})`,
    padding: '\\\n',
  },
  go: {
    probe: 'probe.go',
    functions: /^(?:function|method)_declaration$/,
    blocks: /^(?:block|statement_list)$/,
    statements: /_(?:statement|declaration)$/,
    unbraced: /^if_statement\.alternative>if_statement$/,
    emptyReturn(definition) {
      const result = definition.childForFieldName('result');
      const types =
        result?.type === 'parameter_list'
          ? result.namedChildren.map((each) => each.childForFieldName('type'))
          : [result];
      return `if true { return ${types.flatMap((type) => (type ? `*new(${type.text})` : [])).join(', ')} };`;
    },
    not: bang,
    padding: '/**/',
  },
  rust: {
    probe: 'probe.rs',
    functions: /^function_item$/,
    blocks: /^block$/,
    statements: /^(?!\w+_item$|label$|use_declaration$|macro_definition$|extern_crate_declaration$)/,
    unbraced: /^(?:match_arm\.value>(?!block$)|else_clause\.>if_expression$)/,
    exempt: /^(?:unreachable!|(?:pub(?:\(\w+\))? )?(?:const|static) )/,
    emptyReturn: () => 'if true { return Default::default(); }',
    not: bang,
    padding: '/**/',
  },
  java: {
    probe: 'probe.java',
    functions: /^(?:method|constructor)_declaration$/,
    blocks: /^(?:block|constructor_body|switch_block_statement_group)$/,
    statements: /_statement$|^(?:local_variable_declaration|explicit_constructor_invocation|switch_expression)$/,
    unbraced: /^(?:\w+_statement\.(?:consequence|alternative|body)>\w+_statement|switch_rule\.>throw_statement)$/,
    nothing: 'null',
    not: bang,
    padding: '/**/',
  },
};

export const NODES = {
  operation:
    /^(?:binary_expression|(?:binary|boolean|comparison)_operator|augmented_assignment\w*|compound_assignment_expr)$/,
  branch: /^(?:if_statement|if_expression|elif_clause|ternary_expression)$/,
  flag: /^(?:true|false|boolean_literal)$/,
  integer: /^(?:number|integer|int_literal|integer_literal|decimal_integer_literal)$/,
  string: /^(?:string|interpreted_string_literal|string_literal)$/,
  /** Spaces in these may be data. */
  verbatim: /string|comment|^(?:jsx_element|token_tree|macro_definition|template_literal_type|ERROR)$/,
  /** Only a type checker reads these. */
  type: /^type_(?!(?:switch|case|assertion|cast|conversion))|_type$|^(?:type|(?:interface|ambient)_declaration|function_signature)$/,
  /** These bring code in or mark it. A mutant of one would not load. */
  wiring: /^(?:decorator|attribute_item|\w*annotation|import_\w+|use_declaration)$/,
};

/** A comment, a docstring, or a directive such as `'use strict'`. */
export function isWords(node: Node): boolean {
  const isDocstring =
    node.type === 'expression_statement' && node.namedChildCount === 1 && node.firstChild?.type === 'string';
  return isDocstring || (node.type.includes('comment') && !node.text.startsWith('//go:'));
}

export function isWordsOrType(node: Node): boolean {
  return isWords(node) || (node.isNamed && NODES.type.test(node.type) && !isOfField(node));
}

/** In Python, a class's decorator or base may make its fields from their annotations. */
function isOfField(node: Node): boolean {
  let holder: Node | null = node;
  while (holder && !holder.type.endsWith('_definition')) holder = holder.parent;
  if (holder?.type !== 'class_definition') return false;
  return holder.parent?.type === 'decorated_definition' || holder.childForFieldName('superclasses') !== null;
}

export function isExempt(node: Node, { exempt }: Grammar): boolean {
  const isWhole = /_(?:statement|item|definition)$|^macro_invocation$/.test(node.type);
  return isWhole && Boolean(exempt?.test(node.text.slice(0, 80)));
}

/** Whether any of these lines, which count from 1, lies in a node. */
export function spansAny({ startPosition, endPosition }: Node, lines: ReadonlySet<number>): boolean {
  for (let row = startPosition.row; row <= endPosition.row; row++) if (lines.has(row + 1)) return true;
  return false;
}

export function nameOf(definition: Node): string | undefined {
  const { parent } = definition;
  return (
    definition.childForFieldName('name') ??
    parent?.childForFieldName('name') ??
    parent?.childForFieldName('key') ??
    parent?.childForFieldName('left')
  )?.text;
}
