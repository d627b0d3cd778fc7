import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { readText } from '../../text/files.ts';
import { matchesAny } from '../../text/glob.ts';
import { escapePattern } from '../../text/pattern.ts';
import { shellWord } from '../../text/printable.ts';
import { MB } from '../../text/units.ts';
import type { Convention, Ecosystem } from './ecosystem.ts';
import { node } from './node.ts';
import { python } from './python.ts';

const test = (name: string, command: string): Convention => ({ name, role: 'test', command });

// Where a runner can go on after a failure it is told to, so that an old failure can't hide a new one.
const go: Ecosystem = {
  name: 'Go',
  manifest: /^go\.mod$/,
  source: /\.go$/,
  tools: /\b(?:go|gotestsum|golangci-lint)\b/,
  checks(project) {
    const work = project.lineage.find((folder) => existsSync(join(folder, 'go.work')));
    const used = work && readText(join(work, 'go.work'), MB)?.split(/[\s()"]+/);
    const isLeftOut = used && !used.some((path) => path && resolve(work, path) === project.folder);
    const tool = isLeftOut ? 'GOWORK=off go' : 'go';
    if (project.parent && !project.files.some((path) => path.endsWith('_test.go'))) return [];
    return [{ name: 'go-vet', role: 'lint', command: `${tool} vet ./...` }, test('go-test', `${tool} test ./...`)];
  },
  packageName: (project) => /^module\s+"?([^\s"]+)/m.exec(project.read('go.mod'))?.[1],
};

const cargo: Ecosystem = {
  name: 'Cargo',
  manifest: /^Cargo\.toml$/,
  source: /\.rs$/,
  tools: /\bcargo\b/,
  checks: () => [test('cargo-test', 'cargo test --workspace --no-fail-fast')],
  includes(outer, inner) {
    const [top = '', own = ''] = [outer, inner].map((each) => each.read('Cargo.toml'));
    const excluded = /^\[workspace\][^]*?^exclude\s*=\s*\[([^\]]*)/m.exec(top)?.[1]?.match(/[^\s"',]+/g) ?? [];
    const isWorkspace = (manifest: string) => /^\[workspace\b/m.test(manifest);
    return isWorkspace(top) && !isWorkspace(own) && !matchesAny(excluded, relative(outer.path, inner.path));
  },
};

const maven: Ecosystem = {
  name: 'Maven',
  manifest: /^pom\.xml$/,
  source: /\.(?:java|kt|scala|groovy)$/,
  tools: /\bmvnw?\b/,
  checks: (project) => [
    test('maven-test', `${project.has('mvnw') ? './mvnw' : 'mvn'} --batch-mode --fail-at-end test`),
  ],
  includes: (outer, inner) =>
    new RegExp(`<module>\\s*(?:\\./)?${escapePattern(relative(outer.path, inner.path).split('/')[0] ?? '')}\\b`).test(
      outer.read('pom.xml'),
    ),
};

const gradle: Ecosystem = {
  name: 'Gradle',
  manifest: /^(?:build|settings)\.gradle(?:\.kts)?$/,
  source: maven.source,
  tools: /\bgradlew?\b/,
  // Tests that are up to date would not run, and write no results.
  checks: (project) => [
    test(
      'gradle-test',
      `${project.has('gradlew') ? './gradlew' : 'gradle'} --no-daemon --console=plain --continue cleanTest test`,
    ),
  ],
  includes: (_outer, inner) => !inner.has('gradlew'),
};

const ruby: Ecosystem = {
  name: 'Ruby',
  manifest: /^(?:Gemfile|Rakefile|\.rspec|.+\.gemspec)$/,
  source: /\.rb$/,
  tools: /\b(?:bundle|ruby|rake|rspec|rails)\b/,
  checks(project) {
    const bundler = project.has('Gemfile') ? 'bundle exec ' : '';
    const has = (pattern: RegExp) => project.files.some((path) => pattern.test(path));
    const each = `ruby -Ilib -Itest -e 'Dir["test/**/{test_*,*_test}.rb"].sort.each { |file| require "./#{file}" }'`;
    const hasTask = /TestTask|task\W+test\b/.test(project.read('Rakefile'));
    const minitest = project.has('config/application.rb') ? 'bin/rails test' : bundler + (hasTask ? 'rake test' : each);
    return [
      ...(has(/^spec\/.*_spec\.rb$/) ? [test('rspec', `${bundler}rspec`)] : []),
      ...(has(/^test\/(?:.*_test|(?:.*\/)?test_[^/]*)\.rb$/) ? [test('minitest', minitest)] : []),
    ];
  },
};

const php: Ecosystem = {
  name: 'PHP',
  manifest: /^(?:composer\.json|phpunit(?:\.dist)?\.xml(?:\.dist)?)$/,
  source: /\.php$/,
  tools: /\b(?:php|phpunit|composer|pest)\b/,
  checks(project) {
    const program = /phpunit/.test(project.read('composer.json')) ? 'vendor/bin/phpunit' : 'phpunit';
    if (project.has('phpunit.xml', 'phpunit.xml.dist', 'phpunit.dist.xml')) return [test('phpunit', program)];
    return project.files.some((path) => /^tests\/.*Test\.php$/.test(path)) ? [test('phpunit', `${program} tests`)] : [];
  },
};

const dotnet: Ecosystem = {
  name: '.NET',
  manifest: /\.(?:slnx?|[cf]sproj)$/,
  source: /\.[cf]s$/,
  tools: /\bdotnet\b/,
  checks(project) {
    const own = project.files.filter((path) => !path.includes('/'));
    const isTests = (path: string) =>
      path.endsWith('proj') && /Test\.Sdk|xunit|nunit|mstest|tunit/i.test(project.read(path));
    const target = own.find((path) => /\.slnx?$/.test(path)) ?? own.find(isTests);
    if (!target) return [];
    // With Microsoft.Testing.Platform as its runner, `dotnet test` takes no bare path.
    const settings = project.lineage.map((folder) => readText(join(folder, 'global.json'), MB)).find(Boolean);
    const isPlatform = /"runner"\s*:\s*"Microsoft\.Testing\.Platform"/i.test(settings ?? '');
    const flag = !isPlatform ? '' : target.endsWith('proj') ? '--project ' : '--solution ';
    return [test('dotnet-test', `dotnet test ${flag}${shellWord(target)}`)];
  },
  includes: (outer) => outer.files.some((path) => /^[^/]+\.slnx?$/.test(path)),
};

const cmake: Ecosystem = {
  name: 'CMake',
  manifest: /^CMakeLists\.txt$/,
  source: /\.(?:c|cc|cpp|cxx|h|hpp)$/,
  tools: /\b(?:cmake|ctest)\b/,
  checks(project) {
    const lists = project.named('CMakeLists.txt').map((path) => project.read(path));
    const isTop = /^\s*project\s*\(/im.test(project.read('CMakeLists.txt'));
    if (!isTop || !lists.some((text) => /enable_testing|include\s*\(\s*CTest/i.test(text))) return [];
    const steps = [
      'cmake -S . -B build',
      'cmake --build build --parallel 4',
      'ctest --test-dir build --output-on-failure',
    ];
    return [test('ctest', steps.join(' && '))];
  },
  includes: () => true,
};

const swift: Ecosystem = {
  name: 'Swift',
  manifest: /^Package\.swift$/,
  source: /\.swift$/,
  tools: /\bswift\b/,
  checks: (project) => (project.read('Package.swift').includes('testTarget') ? [test('swift-test', 'swift test')] : []),
};

export const ECOSYSTEMS: readonly Ecosystem[] = [
  node,
  python,
  go,
  cargo,
  maven,
  gradle,
  ruby,
  php,
  dotnet,
  cmake,
  swift,
];
