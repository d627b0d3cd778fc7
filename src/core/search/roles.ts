import { posix } from 'node:path';

/** What a file is for. Only `source` is the product itself. */
export type Role = 'source' | 'test' | 'example' | 'vendored' | 'docs' | 'settings';

interface RoleRule {
  role: Role;
  paths: RegExp[];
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
    paths: [
      /(^|[/._-])(tests?|specs?|e2e|testdata|fixtures?|mocks?|snapshots?)_*\/|(^|\/)(tests?[._-]|conftest\.)/i,
      /[._-](test|spec)s?\.|[a-z\d](Tests?|Spec)[./]/,
    ],
    askedFor: /\b(tests?|tested|testing|specs?|fixtures?)\b/i,
  },
  {
    role: 'example',
    paths: [/(^|[/._-])(examples?|samples?|demos?|bench(es|marks?)?|playground|fuzz)\//i],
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

/** Returns a function that gives a file's role if that counts against it: the query asks for neither it nor its kind. */
export function unwantedRoles(query: string): (path: string) => Role | undefined {
  const wanted = new Set(['source', ...RULES.filter(({ askedFor }) => askedFor.test(query)).map(({ role }) => role)]);
  return (path) => {
    const role = roleOf(path);
    const name = posix.basename(path);
    return wanted.has(role) || (name.includes('.') && query.includes(name)) ? undefined : role;
  };
}
