import { basename, dirname } from 'node:path';
import { shellWord } from '../../text/printable.ts';
import { gradleCommand, mavenCommand } from '../checks/detect.ts';
import type { Project } from '../checks/project.ts';
import { pythonTool } from '../checks/python.ts';
import type { NewTest } from '../guard/guard.ts';
import { type TestLanguage, testLanguageOf } from '../guard/paths.ts';

const words = (...args: string[]) => args.map(shellWord).join(' ');

/** A pattern for a title, in which a table's placeholders stand for any text. */
const titlePattern = (title: string) =>
  title
    .split(/\$\{[^}]*\}|%[sdifjop#]|\$\w+/)
    .map((piece) => piece.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'))
    .join('.*');

const JAVASCRIPT_RUNNERS: [sign: RegExp, command: (path: string, title: string) => string][] = [
  [/['"]node:test['"]/, (path, title) => words('node', '--test', `--test-name-pattern=^${title}$`, path)],
  [/['"]bun:test['"]/, (path, title) => words('bun', 'test', path, '-t', `${title}$`)],
  [/['"]vitest\b/, (path, title) => words('vitest', 'run', path, '-t', `${title}$`)],
  [/['"]@?jest\b/, (path, title) => words('jest', '--runTestsByPath', path, '-t', `${title}$`)],
  [/['"]mocha\b/, (path, title) => words('mocha', path, '--grep', `${title}$`)],
];

const COMMANDS: Record<TestLanguage, (test: NewTest, project: Project) => string | undefined> = {
  javascript({ path, name }, project) {
    const runnerIn = (text: string) => JAVASCRIPT_RUNNERS.find(([sign]) => sign.test(text))?.[1];
    const runner = runnerIn(project.read(path)) ?? runnerIn(project.read('package.json'));
    return runner?.(`./${path}`, titlePattern(name));
  },
  python: ({ path, suites, name }, project) =>
    `${pythonTool(project, 'pytest')} ${words([`./${path}`, ...suites, name].join('::'))}`,
  go({ path, suites, name }) {
    const levels = [...suites, name].map((level) => `^${titlePattern(level.replaceAll(' ', '_'))}$`);
    return `cd ${words(`./${dirname(path)}`)} && ${words('go', 'test', '-run', levels.join('/'))}`;
  },
  rust: ({ suites, name }) => words('cargo', 'test', '--workspace', '--', [...suites, name].join('::')),
  java({ path, suites, name }, project) {
    const type = suites.join('$') || basename(path, '.java');
    if (!project.has('pom.xml')) return `${gradleCommand(project)} ${words('--tests', `*${type}.${name}`)}`;
    return `${mavenCommand(project)} ${words(`-Dtest=${type}#${name}`, '-Dsurefire.failIfNoSpecifiedTests=false')}`;
  },
  ruby({ path, line, name }, project) {
    const bundler = project.has('Gemfile') ? 'bundle exec ' : '';
    if (path.endsWith('_spec.rb')) return bundler + words('rspec', `./${path}:${line}`);
    return (
      bundler + words('ruby', '-Ilib', '-Itest', `./${path}`, '-n', `/${titlePattern(name).replaceAll(' ', '[ _]')}$/`)
    );
  },
};

/** The command that runs one test alone, if its runner is known. */
export function commandFor(test: NewTest, project: Project): string | undefined {
  const language = testLanguageOf(test.path);
  return language && COMMANDS[language](test, project);
}
