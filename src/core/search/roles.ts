import { posix } from 'node:path';
import { resemblesTest } from '../change/test-files.ts';
import type { Query } from './query/query.ts';

/** What a file is for. Only `source` is the product itself. */
export type Role = 'source' | 'test' | 'example' | 'vendored' | 'docs' | 'settings';

interface RoleRule {
  role: Role;
  paths: Pick<RegExp, 'test'>[];
  /** A query that matches this wants such files. */
  askedFor: RegExp;
}

/** The first rule that matches a path decides. */
const RULES: RoleRule[] = [
  {
    role: 'vendored',
    paths: [/(^|\/)(vendor(ed)?|third[_-]?party|node_modules|deps|dist|generated)\/|[._](generated|pb|pb2)\./i],
    askedFor: /\b(vendor(ed)?|third.party)\b/i,
  },
  {
    role: 'test',
    paths: [{ test: resemblesTest }],
    askedFor: /\b(tests?|tested|testing|specs?|fixtures?)\b/i,
  },
  {
    role: 'example',
    paths: [/(^|[/._-])(examples?|samples?|demos?|bench(es|marks?)?|playground|fuzz)\/|\.ipynb$/i],
    askedFor: /\b(examples?|samples?|demos?|benchmarks?|fuzz\w*)\b/i,
  },
  {
    role: 'docs',
    paths: [/^(docs?|documentation)\/|\.(mdx?|markdown|rst|txt|adoc|rdoc|\d)$/i, /(^|\/)([A-Z][A-Z_-]+|ChangeLog)$/],
    askedFor: /\b(docs?|documentation|documented|readme|guide|tutorial|changelog|manual|how (to|do I))\b/i,
  },
  {
    role: 'settings',
    paths: [/\.(jsonc?|ya?ml|toml|xml|ini|cfg|properties|csv|po)$|(^|\/)\.[^/]*$|^\.\w+\//i],
    askedFor: /\b(ya?ml|toml|workflows?|ci|dependenc(y|ies)|manifest)\b/i,
  },
];

export function roleOf(path: string): Role {
  return RULES.find(({ paths }) => paths.some((pattern) => pattern.test(path)))?.role ?? 'source';
}

/** Why a file ranks lower, and the share of its score that it keeps. */
export interface Penalty {
  name: string;
  share: number;
}

const UNWANTED_SHARE = 0.35;

// Most such files are build scripts and data. They still beat docs and tests, for a project in an unknown language.
const PLAIN_TEXT: Penalty = { name: 'plain text', share: 0.7 };

/** Returns a function that gives a file's penalty. It has none if the query asks for it or for its kind. */
export function penalties(query: Query): (file: { path: string; language: string }, role: Role) => Penalty | undefined {
  const { isReport, title } = query;
  // A report speaks of the test or the example that failed, but wants the code that is at fault.
  const wanted = new Set(RULES.filter(({ askedFor }) => !isReport && askedFor.test(title)).map(({ role }) => role));
  const isNamed = (name: string) => !isReport && name.includes('.') && title.includes(name);
  return ({ path, language }, role) => {
    if (role === 'source' && language !== 'text') return undefined;
    if (wanted.has(role) || isNamed(posix.basename(path))) return undefined;
    return role === 'source' ? PLAIN_TEXT : { name: role, share: UNWANTED_SHARE };
  };
}
