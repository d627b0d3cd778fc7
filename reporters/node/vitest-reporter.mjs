import { createRequire } from 'node:module';
import { readFileSync, realpathSync } from 'node:fs';

const { write, hasReporter } = globalThis[Symbol.for('polaris.vitest')];

const STATUSES = { pass: 'passed', fail: 'failed', skip: 'skipped', todo: 'skipped' };

export default class Reporter {
  async onInit(vitest) {
    for (const { config } of [vitest, ...(vitest.projects ?? [])]) config.includeTaskLocation = true;
    if (!hasReporter) await restoreFileReporters(vitest);
  }

  /** The files that are in the journal. */
  written = new Set();

  /** From Vitest 3 on, a run that is stopped keeps what it has. */
  onTestModuleEnd({ task }) {
    this.record(task);
  }

  record(file) {
    const key = `${file.projectName}:${file.id}:${Boolean(file.meta?.typecheck)}`;
    if (this.written.has(key)) return;
    this.written.add(key);
    for (const test of testsOfFile(file)) if (test.status) write('test', test);
  }

  onTestRunEnd(modules, errors) {
    this.onFinished(
      modules.map(({ task }) => task),
      errors,
    );
  }

  onFinished(files = [], errors = []) {
    if (this.hasReported) return;
    this.hasReported = true;
    for (const file of files) this.record(file);
    const tests = files.flatMap((file) => testsIn(file, file.filepath, []));
    for (const error of errors) {
      const name = `unhandled error: ${error.message}`;
      write('test', { file: error.VITEST_TEST_PATH, name, status: 'failed', ...describe(error) });
    }
    write('end', { unfinished: tests.filter(({ status }) => !status).length });
  }
}

function testsOfFile(file) {
  const isInline = readFileSync(file.filepath, 'utf8').includes('import.meta.vitest') || undefined;
  return testsIn(file, file.filepath, []).map((test) => ({ ...test, isInline }));
}

function testsIn(task, file, titles) {
  const [error] = task.result?.errors ?? [];
  const own = {
    file,
    name: titles.join(' > '),
    selector: titles.at(-1),
    status: STATUSES[task.result?.state ?? task.mode],
    ms: task.result?.duration,
    line: task.location?.line,
    ...(error && describe(error)),
  };
  if (!task.tasks) return [own];
  const inner = task.tasks.flatMap((each) => testsIn(each, file, [...titles, each.name]));
  return error ? [{ ...own, selector: undefined }, ...inner] : inner;
}

function describe({ message, stack, stacks, expected, actual }) {
  const isComparison = typeof expected === 'string' && typeof actual === 'string' && expected !== actual;
  const trace = stacks?.map(({ file, line }) => `${file}:${line}`).join('\n') || stack;
  return { message: String(message), trace, ...(isComparison && { expected, actual }) };
}

/** Naming a reporter on the command line displaces those of the config, and a pipeline may count on their files. */
async function restoreFileReporters(vitest) {
  const configured = [(vitest.vite ?? vitest.server).config.test?.reporters ?? []].flat().map((each) => [each].flat());
  const wanted = configured.filter(([name]) => /^(junit|json)$/.test(name));
  if (wanted.length === 0) return;
  const entry = Number.parseInt(vitest.version) >= 5 ? 'vitest/node' : 'vitest/reporters';
  const { ReportersMap } = await import(createRequire(realpathSync(process.argv[1])).resolve(entry));
  for (const [name, options] of wanted) {
    const reporter = new ReportersMap[name](options ?? {});
    vitest.reporters.push(reporter);
    await reporter.onInit(vitest);
  }
}
