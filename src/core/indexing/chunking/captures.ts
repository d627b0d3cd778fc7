import type { Node, QueryMatch } from 'web-tree-sitter';
import type { Lines } from './lines.ts';
import { declaredName, importedPath, literalName } from './names.ts';
import { type Call, type Definition, KINDS, type Kind } from './outline.ts';

export interface Candidate extends Definition {
  /** Whether a definition of the same name right below is more of this one, as with an overload's signature. */
  isClause: boolean;
}

/** What a language's query found. docs/languages.md says what each capture means. */
export interface Captures {
  /** In the order of their rows. Of those on one row, only the outermost is kept. */
  candidates: Candidate[];
  calls: Call[];
  imports: string[];
  /** For the last row of each comment or decorator that starts a line, its first row. */
  leading: Map<number, number>;
}

export function readCaptures(matches: readonly QueryMatch[], lines: Lines): Captures {
  const found: { candidate: Candidate; column: number; pattern: number }[] = [];
  const calls: Call[] = [];
  const imports = new Set<string>();
  const importRows = new Set<number>();
  const leading = new Map<number, number>();

  for (const match of matches) {
    for (const { name: role, node } of match.captures) {
      const { row, column } = node.startPosition;
      if (role === 'call') calls.push({ name: node.text, row });
      else if (role === 'callee') calls.push({ name: declaredName(node.text), row });
      else if (role === 'import') {
        imports.add(importedPath(node.text));
        importRows.add(row);
      } else if (role === 'leading') {
        if (column <= lines.indentOf(row)) leading.set(lastRow(node, lines), row);
      } else if (role === 'clause' || isKind(role)) {
        const span = { first: row, head: row, last: lastRow(node, lines) };
        const kind = role === 'clause' ? 'function' : role;
        const candidate: Candidate = { ...span, name: nameIn(match), kind, isClause: role === 'clause', children: [] };
        found.push({ candidate, column, pattern: match.patternIndex });
      }
    }
  }

  const candidates = found
    .sort((a, b) => a.candidate.head - b.candidate.head || a.column - b.column || a.pattern - b.pattern)
    .map(({ candidate }) => candidate)
    // `const fs = require('fs')` defines nothing.
    .filter(({ name, kind, last }) => name && !(kind === 'variable' && importRows.has(last)))
    .filter(({ head }, index, all) => head !== all[index - 1]?.head);
  return { candidates, calls, imports: [...imports], leading };
}

function isKind(role: string): role is Kind {
  return role in KINDS;
}

function nameIn({ captures }: QueryMatch): string {
  for (const { name: role, node } of captures) {
    if (role === 'name') return literalName(node.text);
    if (role === 'signature') return declaredName(node.text);
  }
  return '';
}

/** Some nodes take in the newline and indentation after them. */
function lastRow(node: Node, lines: Lines): number {
  let { row, column } = node.endPosition;
  while (row > node.startPosition.row && (lines.isBlank(row) || column <= lines.indentOf(row))) {
    row--;
    column = Number.POSITIVE_INFINITY;
  }
  return row;
}
