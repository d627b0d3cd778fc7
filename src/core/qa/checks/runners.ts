/** How to read one tool's output. Each pattern is tried on one line at a time. */
export interface Runner {
  name: string;
  /** A failure. It is known by its groups `path` and `text`; `line` only locates it. */
  failure: RegExp[];
  /** Anything might print such a line, so it is a failure only if `started` matches too. */
  isVague?: boolean;
  /** The tool set out to run tests. */
  started?: RegExp;
  /** At least one test ran, and was not skipped. */
  ran?: RegExp;
}

export const RUNNERS: readonly Runner[] = [
  {
    name: 'tap',
    failure: [/^\s*not ok \d+ (?:- )?(?<text>.+?)(?<! # TODO.*)$/],
    started: /^# pass \d+$/,
    ran: /^# (?:pass|fail) +[1-9]/,
  },
  {
    name: 'node',
    failure: [/^\s*✖ (?<text>.+) \([\d.]+m?s\)$/],
    started: /^ℹ pass \d+$/,
    ran: /^ℹ (?:pass|fail) [1-9]/,
  },
  {
    name: 'vitest',
    failure: [
      /^ FAIL {2}(?:\|[^|]+\| )?(?<text>(?<path>\S+).*?)(?: \[ \S+ \])?$/,
      /^⎯+ (?<text>Uncaught Exception|Unhandled Rejection) ⎯+$/,
    ],
    started: /^No test files found|^ Test Files {2}\d/,
    ran: /^ +Tests {2}.*\b[1-9]\d* (?:passed|failed)/,
  },
  {
    name: 'jest',
    failure: [/^FAIL (?<text>(?<path>\S+))(?: \([\d.]+ m?s\))?$/, /^ {2}● (?!Console$)(?<text>.+)/],
    started: /^No tests found|^Tests: +\d/,
    ran: /^Tests: .*\b[1-9]\d* (?:passed|failed)/,
  },
  {
    name: 'mocha',
    isVague: true,
    failure: [/^ {2,}\d+\) (?<text>.+)/],
    started: /^ {2}\d+ passing\b|^Error: No test files found/,
    ran: /^ {2}[1-9]\d* (?:passing|failing)\b/,
  },
  {
    name: 'bun',
    failure: [/^\(fail\) (?<text>.+?)(?: \[[\d.]+m?s\])?$/],
    started: /^ +\d+ pass$|^No tests found/,
    ran: /^ +[1-9]\d* (?:pass|fail)$/,
  },
  {
    name: 'pytest',
    failure: [/^(?:FAILED|ERROR) (?<text>(?<path>[^\s:]+\.\w+)(?:::.+?)?)(?: - .*)?$/],
    started: /^(?:=+ )?(?:no tests ran|\d+ (?:skipped|deselected|xfailed|warnings?)\b.*) in [\d.]+s/,
    ran: /^(?:=+ )?(?:\d+ \w+, )*[1-9]\d* (?:passed|failed|errors?)\b.* in [\d.]+s/,
  },
  {
    name: 'unittest',
    failure: [/^(?:FAIL|ERROR): (?<text>\w+ \([\w.]+\).*)/],
    started: /^Ran \d+ tests? in /,
    ran: /^Ran [1-9]\d* tests? in /,
  },
  {
    name: 'go',
    failure: [/^\s*--- FAIL: (?<text>\S+)/, /^FAIL\t(?<text>\S+(?: \[\w+ failed\])?)/, /^(?<text>panic: .{0,60})/],
    started: /\[no test files\]$|\[no tests to run\]$|^no packages to test/,
    ran: /^(?:ok {2}|FAIL)\t(?!.*\[no tests to run\])/,
  },
  {
    name: 'cargo',
    failure: [
      /^test (?<text>.+?)(?: \(line \d+\))? \.\.\. FAILED$/,
      /^(?<text>error\[E\d+\]: .+|error: could not compile `[^`]+`)/,
    ],
    started: /^test result: /,
    ran: /^test result: .*\b[1-9]\d* (?:passed|failed)/,
  },
  {
    name: 'maven',
    failure: [
      /^(?:\[ERROR\] )?(?<text>\S+) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$/,
      /^\[ERROR\] (?<path>\S+\.\w+):\[(?<line>\d+),\d+\] (?<text>.+)/,
    ],
    started: /--- (?:maven-)?surefire(?:-plugin)?:/,
    ran: /Tests run: ([1-9]\d*), Failures: \d+, Errors: \d+, Skipped: (?!\1\b)/,
  },
  {
    name: 'gradle',
    failure: [/^(?<text>\S.* > .+|> Task \S+) FAILED$/],
    started: /^> Task \S*:test (?:NO-SOURCE|SKIPPED)$/,
    ran: /^> Task \S*:test(?: UP-TO-DATE| FROM-CACHE| FAILED)?$/,
  },
  {
    name: 'rspec',
    failure: [/^rspec (?<path>\S+):(?<line>\d+) # (?<text>.+)/],
    started: /^\d+ examples?, /,
    ran: /^([1-9]\d*) examples?, \d+ failures?\b(?!, \1 pending)/,
  },
  {
    name: 'minitest',
    failure: [/^(?<text>[A-Z][\w:]*#test_\w+)(?: \[(?<path>\S+):(?<line>\d+)\])?:$/],
    started: /^\d+ runs, \d+ assertions/,
    ran: /^([1-9]\d*) runs, .*errors, (?!\1 skips)/,
  },
  {
    name: 'compilers',
    failure: [
      /^(?<path>\S+)\((?<line>\d+),\d+\): (?<text>error .+)/,
      /^(?:vet: )?(?<path>[\w./@-]+\.\w+):(?<line>\d+):(?:\d+:| (?=(?:fatal )?error)) ?(?! ?(?:warning|note)\b)(?<text>.+)/,
    ],
  },
  { name: 'eslint', failure: [/^ +\d+:\d+ +error +(?<text>.+)/] },
  { name: 'ruff', failure: [/^(?<text>[A-Z]{1,5}\d{3,4} .+|invalid-syntax: .+)/] },
];
