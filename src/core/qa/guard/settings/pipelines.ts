import { shellWord } from '../../../text/printable.ts';
import { at, entriesOf, isRecord, scalarText } from './formats.ts';
import { DROPPED } from './shell.ts';

/** A step of a GitHub workflow, or a job of a GitLab pipeline. */
export interface Step {
  readonly script: string;
  /** Each as `NAME=value`. */
  readonly variables: readonly string[];
  /** Why its failure might not fail a change. */
  readonly excuse?: string;
}

const SELDOM = 'it no longer runs on each change';
const OFF =
  /(?<![=!]= ?)\bfalse\b|^[^|]*(event_name == '(schedule|workflow_dispatch)'|github\.ref(_name)? ==)[^|]*$|^(manual|never|0)$/;
const RARE_EVENT = /^(tags|schedules|web|triggers)$|^\$CI_COMMIT_TAG$|^\$CI_PIPELINE_SOURCE == .(schedule|web).$/;
const MAX_TEMPLATES = 5;

/** The commands that some actions stand for. */
const ACTIONS: readonly (readonly [action: RegExp, command: string])[] = [
  [/\/golangci-lint-action@/, 'golangci-lint run'],
  [/\/ruff-action@/, 'ruff check'],
  [/\/polaris(?:@|$)/i, 'polaris-qa'],
];

export function stepsOf(pipeline: unknown): Step[] {
  const triggers = at(pipeline, 'on');
  const events = isRecord(triggers) ? Object.keys(triggers) : scalarText(triggers).split('\n');
  const isManual = triggers !== undefined && !events.some((event) => startsOnChange(event, at(triggers, event)));
  const jobs = entriesOf(at(pipeline, 'jobs') ?? pipeline)
    .filter(([name]) => !name.startsWith('.'))
    .map(([, job]) => withTemplates(job, pipeline));
  return jobs.flatMap((job) => {
    const steps = at(job, 'steps');
    return (Array.isArray(steps) ? steps : [job]).map((step: unknown) => ({
      script: scriptOf(step).replace(/\$\{\{.*?\}\}/g, '$CI_VALUE'),
      variables: [pipeline, job, step]
        .flatMap((owner) => entriesOf(at(owner, 'env') ?? at(owner, 'variables')))
        .map(([name, value]) => `${name}=${scalarText(value)}`),
      excuse: excuseOf(job) ?? excuseOf(step) ?? (isManual ? SELDOM : undefined),
    }));
  });
}

function startsOnChange(event: string, filters: unknown): boolean {
  const ignored = scalarText([at(filters, 'paths-ignore'), at(filters, 'branches-ignore')]);
  return /push|pull_request|merge_group|workflow_call/.test(event) && !/^\*\*(\/\*)?$/m.test(ignored);
}

function withTemplates(job: unknown, pipeline: unknown, depth = 0): unknown {
  const names = depth < MAX_TEMPLATES ? scalarText(at(job, 'extends')).match(/.+/g) : undefined;
  const templates = names?.map((name) => withTemplates(at(pipeline, name), pipeline, depth + 1)) ?? [];
  return Object.fromEntries([...templates, job].flatMap(entriesOf));
}

/** GitLab ignores the status of `after_script`. */
function scriptOf(step: unknown): string {
  const command = ACTIONS.find(([action]) => action.test(scalarText(at(step, 'uses'))))?.[1];
  const inputs = command === 'polaris-qa' ? entriesOf(at(step, 'with')) : [];
  if (command)
    return [command, ...inputs.map(([name, value]) => `--${name} ${shellWord(scalarText(value))}`)].join(' ');
  return scalarText(['run', 'before_script', 'script'].map((key) => at(step, key)));
}

function excuseOf(owner: unknown): string | undefined {
  if (/^(\$\{\{ *)?true\b/.test(scalarText(at(owner, 'continue-on-error')))) return DROPPED;
  if ((at(owner, 'allow_failure') ?? false) !== false) return DROPPED;
  const [rules, only] = [at(owner, 'rules'), scalarText(at(owner, 'only'))];
  const isOff =
    OFF.test(scalarText([at(owner, 'if'), at(owner, 'when')])) ||
    RARE_EVENT.test(scalarText(at(owner, 'if'))) ||
    only.split('\n').every((event) => RARE_EVENT.test(event)) ||
    (Array.isArray(rules) && rules.every(excuseOf));
  return isOff ? SELDOM : undefined;
}
