import type { ChalkInstance } from 'chalk';
import { PLAN_FILE } from '../../core/config/locations.ts';
import type { LoopEvent } from '../../core/loop/events.ts';
import { oneLine } from '../../core/text/printable.ts';
import { formatDuration, listSome, plural } from '../../core/text/units.ts';
import { needLines } from '../views/needs.ts';

const WIDTH = 200;

/** The lasting lines that an event adds to the log. With several workers, a result says which task it is about. */
export function linesOf(event: LoopEvent, style: ChalkInstance, isTeam: boolean): string[] {
  const short = (text: string) => oneLine(text, WIDTH);
  const about = (task: string) => (isTeam ? style.dim(` (${oneLine(task, 50)})`) : '');
  switch (event.type) {
    case 'started':
      return [
        ...(event.resumed ? [`Going on after ${event.iteration} of ${plural(event.max_iterations, 'iteration')}`] : []),
        ...(event.tmux_session ? [`Watch the workers: tmux attach -t ${event.tmux_session}`] : []),
      ];
    case 'planned':
      return [
        `${style.green('✓')} ${PLAN_FILE} has ${plural(event.tasks, 'task')} in ${plural(event.phases, 'phase')}`,
      ];
    case 'failing_at_start':
      return [
        ...event.checks.map((check, index) =>
          style.yellow(`Already failing before any work: ${short(`${check} ${event.reasons[index]}`)}`),
        ),
        '  Tasks may break nothing more, and the last phase needs every check to pass.',
      ];
    case 'turn_started': {
      const step = event.stage === 'work' ? `turn ${event.iteration}` : event.stage;
      return [`${style.cyan(`${step}, ${short(event.agent)}:`)} ${short(event.subject)}`];
    }
    case 'task_failed':
      return [
        `${style.red('✗')} ${short(event.reason)}${about(event.task)}`,
        ...event.allow.map((each) =>
          style.dim(`  If that is meant, task ${event.id} needs this line: - allow: ${short(each)}`),
        ),
      ];
    case 'task_blocked':
      return needLines(event, style).map((line, index) => (index === 0 ? `${style.yellow('?')} ${line}` : line));
    case 'steered':
      return [short(event.message)];
    case 'task_done':
      return [
        `${style.green('✓')} passed, and committed as ${event.commit.slice(0, 7)}${about(event.task)}${event.evidence === 'proven' ? ', proven' : ''}${style.dim(filesIn(event.files))}`,
      ];
    case 'phase_approved':
      return [style.bold.green(`✓ ${short(event.phase)} is approved`)];
    case 'phase_reopened':
      return [
        `${style.red('✗')} ${short(event.phase)} is not approved: ${short(event.reason)}`,
        ...event.tasks.map((task) => `  + ${short(task)}`),
      ];
    case 'waiting':
      return [style.yellow(`Waiting ${formatDuration(event.ms)} for an agent`)];
    case 'activity':
    case 'step':
    case 'turn_ended':
    case 'warning':
      return [];
  }
}

function filesIn(files: readonly string[]): string {
  return files.length > 0 ? `: ${oneLine(listSome(files, 20))}` : '';
}
