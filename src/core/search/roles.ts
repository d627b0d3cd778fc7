/** What a file is for. Only `source` is the product itself. */
export type Role = 'source' | 'test' | 'example' | 'vendored' | 'docs' | 'config';

const BY_PATH: [role: Role, path: RegExp][] = [
  ['vendored', /(^|\/)(vendor|vendored|third[_-]?party|node_modules|deps|dist|generated)\/|[._](generated|pb|pb2)\./i],
  [
    'test',
    /(^|[/._-])(tests?|specs?|e2e|testdata|fixtures?|mocks?|snapshots?)_*\/|(^|\/)tests?[._-]|(^|\/)conftest\./i,
  ],
  ['test', /[._-](test|spec)s?\.|[a-z\d](Tests?|Spec)(\.\w+$|\/)/],
  ['example', /(^|[/._-])(examples?|samples?|demos?|bench(es|marks?)?|playground|fuzz)\//i],
  ['docs', /(^|\/)(docs?|documentation)\/|\.(md|mdx|markdown|rst|txt|adoc|\d)$|(^|\/)[A-Z][A-Z_-]+$|(^|\/)ChangeLog$/],
];

export function roleOf(path: string): Role {
  return BY_PATH.find(([, pattern]) => pattern.test(path))?.[0] ?? 'source';
}
