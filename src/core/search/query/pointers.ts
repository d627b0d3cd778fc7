// The places in code that a text points at: stack frames, `path:line`, test ids, links and bare paths.
export interface Pointer {
  /** With `/` between its folders. It may be another machine's. */
  path: string;
  line: number | undefined;
  /** The function or test there, without its qualifiers. */
  name: string | undefined;
  /** How many frames lie between it and the failure, in its trace. It is undefined for a path that is only named. */
  depth: number | undefined;
  /** Where it stands in the text. */
  start: number;
  end: number;
}

// Every repeat is bounded, so that no text takes long. A path may have spaces only where its format marks its ends.
const FILE = String.raw`\.[A-Za-z]\w{0,9}`;
const IN_PATH = String.raw`\p{L}\p{N}_./\\@~+$\[\]-`;
const NOT_IN_PATH = new RegExp(`[^${IN_PATH}]`, 'u');
const PATH = String.raw`(?<![\w./\\@~+-])(?<path>[${IN_PATH}]{1,300}${FILE})`;
const SPACED_PATH = String.raw`(?<path>[^\n"()]{1,300}${FILE})`;
const LINE = String.raw`(?<line>\d{1,7})`;
const NAME = String.raw`(?<name>[\w$.:#<>/*?!\\-]{1,300})`;

interface Format {
  pattern: string;
  /** The frame that failed comes last. In most traces it comes first. */
  innermostLast?: true;
}

/** Where two match the same text, the first counts. */
const FORMATS: Format[] = [
  // Python, IPython (two forms) and pytest
  { pattern: String.raw`File "${SPACED_PATH}", line ${LINE}(?:,? in ${NAME})?`, innermostLast: true },
  { pattern: String.raw`File ${PATH}:${LINE}, in ${NAME}`, innermostLast: true },
  { pattern: String.raw`${PATH} in ${NAME}\((?=(?:[^]{0,800}?-> ${LINE})?)`, innermostLast: true },
  { pattern: String.raw`${PATH}:${LINE}: (?:in ${NAME}|(?=\w*(?:Error|Exception)$|$))`, innermostLast: true },
  // The JVM, whose package stands for the folder
  {
    pattern: String.raw`(?<![\w.$])(?<folder>(?:\w{1,60}\.){0,20})[\w$]{1,200}\.(?<name>[\w$<>]{1,200}) ?\((?<path>\w{1,200}\.(?:java|kt|scala|groovy|clj))(?::${LINE})?\)`,
  },
  // .NET
  { pattern: String.raw`\bat ${NAME}\([^\n)]{0,500}\) in ${SPACED_PATH}:line ${LINE}` },
  // Node, Deno and Dart; Firefox and Safari; vitest
  {
    pattern: String.raw`(?:\bat (?:async |new )?|#\d+ +)${NAME} (?:\[as \w+\] )?\(${SPACED_PATH}(?:\?[^\s:]{0,99})?:${LINE}(?::\d+)?\)`,
  },
  {
    pattern: String.raw`(?<!\S)${NAME}@(?:\w+://[^/\s]{0,200})?(?<path>/[^\s:?]{1,300}${FILE})(?:\?[^\s:]{0,99})?:${LINE}`,
  },
  { pattern: String.raw`❯ ${NAME} ${PATH}:${LINE}` },
  // Go and Rust, which put the place below the function
  {
    pattern: String.raw`\.(?<name>\w{1,200})(?:\.func[\d.]+)?\([^\n()]{0,500}\)\s{1,20}(?:\w:)?(?<path>[^\s:]{1,300}\.go):${LINE}`,
  },
  { pattern: String.raw`::(?<name>\w{1,200})(?:::h[\da-f]{16}|::\{\{closure\}\})*\s{1,40}at (?:\w:)?${PATH}:${LINE}` },
  // Ruby and Elixir
  { pattern: String.raw`${PATH}:${LINE}:in [\x60'](?:[\w ()]{1,40} in )?${NAME}'` },
  { pattern: String.raw`${PATH}:${LINE}: (?<name>[A-Z][\w.?!]{1,200})/\d` },
  // gdb, lldb and the sanitizers
  { pattern: String.raw`#\d+ +(?:0x[\da-f]+ in )?${NAME} ?(?:\([^\n]{0,500}?\) )?(?:at )?${PATH}:${LINE}` },
  // A test's id
  { pattern: String.raw`${PATH}::(?<name>[\w:]{1,300})` },
  // Compilers, linters, PHP, Perl and links to a line
  { pattern: String.raw`${PATH}(?::|\(|#L|"?,? (?:on |at )?line |:line )${LINE}` },
  { pattern: String.raw`${PATH}(?![\w(])` },
];

/** The pointers in the order of the text. */
export function pointersIn(text: string): Pointer[] {
  // Compiling the patterns takes longer than most searches should.
  if (!/\w\.[A-Za-z]/.test(text)) return [];
  const found: (Omit<Pointer, 'depth'> & Pick<Format, 'innermostLast'>)[] = [];
  const isTaken = new Uint8Array(text.length);
  for (const { pattern, innermostLast } of FORMATS) {
    for (const { 0: whole, index: start, groups = {} } of text.matchAll(new RegExp(pattern, 'gmu'))) {
      const end = start + whole.length;
      if (isTaken.subarray(start, end).includes(1)) continue;
      isTaken.fill(1, start, end);
      const path = `${groups.folder?.replaceAll('.', '/') ?? ''}${groups.path?.replace(/\\+/g, '/')}`;
      const line = Number(groups.line) || undefined;
      found.push({ path, line, name: functionIn(groups.name), start, end, innermostLast });
    }
  }
  found.sort((a, b) => a.start - b.start);
  const frames = found.filter(({ line, name }) => line ?? name);
  const trace = [
    ...frames.filter((each) => each.innermostLast).reverse(),
    ...frames.filter((each) => !each.innermostLast),
  ];
  const depths = new Map(trace.map((frame, depth) => [frame.start, depth]));
  return found.map(({ path, line, name, start, end }) => ({ path, line, name, start, end, depth: depths.get(start) }));
}

/** A pointer may hold only the end of such a path. */
export function isOddPath(path: string): boolean {
  return NOT_IN_PATH.test(path);
}

/** `total` for `Cart.total`, `Cart#total` and the JVM's `lambda$total$0`. There is none in `<module>` or `Object.<anonymous>`. */
function functionIn(qualified = ''): string | undefined {
  return /(?:^|[.:#>$])([A-Za-z_]\w*[?!]?)(?:\$\d+)?$/.exec(qualified)?.[1];
}

const INSTALLED =
  /^.*(?:(?:site|dist)-packages\/(?:[^/]+\.egg\/)?|node_modules\/|\/lib\/(?:python|ruby\/)[\d.]+\/|\/gems\/|\/pkg\/mod\/.*\/(?=[^/]+@v)|\/registry\/src\/[^/]+\/|\/rustc\/\w+\/|\/go\/src\/(?=[^./]+\/)|\/vendor\/|^node:)/;

/** The rest of a path that leads into installed packages, from the package's own folder on. */
export function installedPart(path: string): string | undefined {
  return INSTALLED.test(path) ? path.replace(INSTALLED, '') : undefined;
}
