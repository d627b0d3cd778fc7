import { type Document, isMap, isScalar, parseDocument, Scalar, YAMLMap } from 'yaml';
import { detectChecks } from '../qa/projects/detect.ts';
import { lacksLinter } from '../qa/projects/python.ts';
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

type Checks = Record<string, string | { run: string; cwd: string }>;

/** The checks that the project's files tell of, unless its config names some. */
export async function checksToWrite(context: Context): Promise<Checks | undefined> {
  if (Object.keys(context.config.project.settings.qa?.checks ?? {}).length > 0) return undefined;
  const project = await Project.open(context.root);
  // In the config, a linter that is not installed would fail every change.
  const checks = detectChecks(project).filter(({ command, cwd = '.' }) => !lacksLinter(project.within(cwd), command));
  if (checks.length === 0) return undefined;
  return Object.fromEntries(checks.map(({ name, command, cwd }) => [name, cwd ? { run: command, cwd } : command]));
}

/** The config with these checks added. One that is new also gets examples of what else it can hold. */
export function withChecks(text: string, checks: Checks | undefined): string {
  if (text.trim() === '') return withChecks(HEADER, checks) + (checks ? '' : CHECKS_EXAMPLE) + ROUTING_EXAMPLE;
  if (!checks) return text;

  const document: Document = parseDocument(text);
  const top = asMap(document.contents);
  document.contents = top;
  const qa = asMap(top.get('qa', true));
  top.set(top.has('qa') ? 'qa' : Object.assign(new Scalar('qa'), { spaceBefore: top.items.length > 0 }), qa);
  const commentBefore = ' What must pass before a change counts as done.';
  qa.set(
    qa.has('checks') ? 'checks' : Object.assign(new Scalar('checks'), { commentBefore }),
    withCommentsOf(qa.get('checks', true), document.createNode(checks)),
  );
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
