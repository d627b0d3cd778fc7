import { type Document, isMap, isScalar, parseDocument, Scalar, YAMLMap } from 'yaml';
import { detectChecks } from '../qa/projects/detect.ts';
import { managerOf } from '../qa/projects/node.ts';
import { Project } from '../qa/projects/project.ts';
import type { Context } from '../context.ts';

const HEADER = `# Polaris's settings for this project. Commit this file.
# Agents, policies and keys are not set here but in your own config: see polaris-agents.
`;

const CHECKS_EXAMPLE = `
# No checks were found. Name the commands that must pass before a change counts as done.
# qa:
#   checks:
#     test: ./run-tests.sh
`;

const ROUTING_EXAMPLE = `
# Who plans, reviews or takes a type of task. Without a route, Polaris chooses.
# routes:
#   plan: claude
#   review: codex

# Who gets the tasks that name certain files.
# ownership:
#   "*.tsx": kimi
`;

/** A lock file, and the command that installs exactly what it lists. */
const INSTALLERS: [lockFile: string, command: (project: Project) => string | false][] = [
  ['package-lock.json', (project) => managerOf(project) === 'npm' && 'npm ci'],
  ['pnpm-lock.yaml', () => 'pnpm install --frozen-lockfile'],
  ['yarn.lock', (project) => `yarn install ${project.has('.yarnrc.yml') ? '--immutable' : '--frozen-lockfile'}`],
  ['bun.lock', () => 'bun install --frozen-lockfile'],
  ['uv.lock', () => 'uv sync --frozen'],
  ['Gemfile.lock', () => 'bundle install'],
];

export interface ConfigAddition {
  section: 'qa' | 'worktree';
  key: string;
  value: unknown;
  comment: string;
}

/** What the project's files tell that its config does not say yet. */
export async function detectSettings(context: Context): Promise<ConfigAddition[]> {
  const { qa, worktree } = context.config.project.settings;
  const project = await Project.open(context.root);
  const checks = Object.keys(qa?.checks ?? {}).length > 0 ? [] : detectChecks(project);
  const installs = worktree?.setup
    ? []
    : INSTALLERS.flatMap(([file, command]) => (project.has(file) && command(project)) || []);

  const additions: ConfigAddition[] = [];
  if (checks.length > 0) {
    const value = Object.fromEntries(
      checks.map(({ name, command, cwd }) => [name, cwd ? { run: command, cwd } : command]),
    );
    additions.push({ section: 'qa', key: 'checks', value, comment: 'What must pass before a change counts as done.' });
  }
  if (installs.length > 0) {
    additions.push({
      section: 'worktree',
      key: 'setup',
      value: installs.join(' && '),
      comment: 'Prepares each worktree of polaris-loop --jobs.',
    });
  }
  return additions;
}

/** The config with these settings added. One that is new also gets examples of what else it can hold. */
export function withSettings(text: string, additions: readonly ConfigAddition[]): string {
  if (text.trim() === '') {
    const hasChecks = additions.some(({ section }) => section === 'qa');
    return withSettings(HEADER, additions) + (hasChecks ? '' : CHECKS_EXAMPLE) + ROUTING_EXAMPLE;
  }
  if (additions.length === 0) return text;

  const document: Document = parseDocument(text);
  const top = asMap(document.contents);
  document.contents = top;
  for (const { section, key, value, comment } of additions) {
    const map = asMap(top.get(section, true));
    top.set(
      top.has(section) ? section : Object.assign(new Scalar(section), { spaceBefore: top.items.length > 0 }),
      map,
    );
    const empty = map.get(key, true);
    map.set(
      map.has(key) ? key : Object.assign(new Scalar(key), { commentBefore: ` ${comment}` }),
      withCommentsOf(empty, document.createNode(value)),
    );
  }
  return document.toString({ lineWidth: 0, indent: /^ +(?=[\w"'])/m.exec(text)?.[0].length ?? 2 });
}

function asMap(node: unknown): YAMLMap {
  return isMap(node) ? node : withCommentsOf(node, new YAMLMap());
}

/** A key with nothing under it may still have comments there, such as entries that were commented out. */
function withCommentsOf<Target extends { commentBefore?: string | null }>(empty: unknown, node: Target): Target {
  const comments = isScalar(empty) || isMap(empty) ? [empty.commentBefore, empty.comment].filter(Boolean) : [];
  if (comments.length > 0) node.commentBefore = comments.join('\n');
  return node;
}
