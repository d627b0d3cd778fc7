import { Interrupted } from '../../core/errors.ts';
import type { LoopEvent } from '../../core/loop/events.ts';
import { LimitReached } from '../../core/loop/run/limits.ts';
import { receiptLines } from '../../core/qa/evidence/receipt.ts';
import { describeResult, NEED_VERBS } from '../../core/report/status-words.ts';
import type { TaskEnding } from '../../core/task/task.ts';
import { oneLine, shellWord } from '../../core/text/printable.ts';
import { SECOND } from '../../core/text/units.ts';
import { type Flag, spelling } from '../flags.ts';
import { attemptFlags } from '../loop/manual.ts';
import type { Output, Terminal } from '../terminal.ts';
import type { TaskFlags } from './manual.ts';

/** Leaves out the loop's advice about a plan, since the ending gives this command's own. */
export function forTask(show: (event: LoopEvent) => void): (event: LoopEvent) => void {
  return (event) => {
    if (event.type === 'failing_at_start')
      for (const [index, check] of event.checks.entries())
        show({ type: 'warning', message: oneLine(`before any work, ${check} ${event.reasons[index]}`, 200) });
    else if (event.type === 'task_failed') show({ ...event, allow: [] });
    else if (event.type !== 'task_blocked') show(event);
  };
}

export function showEnding(ending: TaskEnding, flags: TaskFlags, terminal: Terminal): void {
  const { summary, patch, error } = ending;
  const next = nextCommand(ending, flags);
  if (error && !(error instanceof Interrupted) && summary.blocked.length === 0)
    terminal.error(error.message, error instanceof LimitReached ? undefined : error.advice);
  if (flags.events) terminal.json({ type: 'summary', ...endingJson(ending), next });
  else if (flags.json) terminal.json({ ...endingJson(ending), next });
  else if (terminal.stdout.isTerminal) terminal.print(`\n${receipt(ending, next, terminal.stdout).join('\n')}`);
  else {
    // Whoever reads the pipe takes the commit, and is told first where else it is.
    for (const line of receipt(ending, error ? next : null, terminal.stderr)) terminal.note(line);
    terminal.stdout.write(patch);
  }
}

function endingJson({ summary, patch }: TaskEnding) {
  const { finished, stop_reason, branch, started_from, agents, iterations, tokens, cost_usd, time_ms } = summary;
  const [[result], [need]] = [summary.results, summary.blocked];
  return {
    finished,
    stop_reason,
    blocked: need ? { cause: need.cause, reason: need.reason } : null,
    branch,
    started_from,
    commit: result?.commit ?? null,
    patch: patch.length > 0 ? patch.toString() : null,
    diff: result?.diff ?? null,
    explanation: result?.explanation ?? null,
    level: result?.level ?? null,
    evidence: result?.evidence ?? null,
    race: result?.race ?? null,
    agents,
    iterations,
    tokens,
    cost_usd,
    time_ms,
  };
}

function receipt({ summary, patch }: TaskEnding, next: string | null, { style }: Output): string[] {
  const { finished, branch } = summary;
  const [[result], [need]] = [summary.results, summary.blocked];
  const facts = [
    need && `It ${NEED_VERBS[need.cause]}: ${need.reason}`,
    result?.explanation,
    ...(result?.evidence ? receiptLines(result.evidence) : []),
    finished && patch.length === 0 && 'It needed no change, so there is no patch.',
    branch && `${finished ? 'The commit' : 'Its work'} is kept on the branch ${branch}`,
  ];
  const heading = finished ? style.bold.green('Done') : style.bold.yellow('Stopped');
  return [
    result ? `${heading}: ${oneLine(result.task, 100)} ${style.dim(`(${describeResult(result)})`)}` : heading,
    ...facts.flatMap((fact) => (fact ? `  ${oneLine(fact)}` : [])),
    ...(next ? [`  Next: ${style.cyan(oneLine(next))}`] : []),
  ];
}

function nextCommand({ summary, patch, allow, error }: TaskEnding, flags: TaskFlags): string | null {
  const { branch } = summary;
  const [need] = summary.blocked;
  if (!branch) return null;
  if (!error) return patch.length > 0 ? `git cherry-pick --ff ${shellWord(branch)}` : null;
  const words = spell({
    ...flags,
    ...(error instanceof LimitReached && { [error.flag]: error.higher }),
    allow: [...(flags.allow ?? []), ...(need?.cause === 'stuck' ? allow : [])],
    // The task is on its branch now.
    file: undefined,
    stdin: true,
  });
  const reply = need?.cause === 'question' ? ' "YOUR ANSWER"' : need && allow.length === 0 ? ' "YOUR ADVICE"' : '';
  return ['polaris-task', ...words, '--resume', branch].map(shellWord).join(' ') + reply;
}

/** The flags as they are typed, so that a task goes on with the agents, policy and budget that it had. */
function spell(values: Record<string, string | number | boolean | (string | number)[] | undefined>): string[] {
  return Object.entries<Flag>(attemptFlags).flatMap(([name, flag]) => {
    const value = values[name] ?? [];
    if (typeof value === 'boolean') return value === flag.default ? [] : spelling(name, flag);
    const texts = typeof value === 'number' && flag.value === 'TIME' ? [value / SECOND] : [value].flat();
    return texts.flatMap((text) => [`--${name}`, String(text)]);
  });
}
