import { formatRoute } from '../../core/models/route.ts';
import type { RankedAgent } from '../../core/routing/ranking.ts';
import type { TaskRoute } from '../../core/routing/task.ts';
import { oneLine } from '../../core/text/printable.ts';
import { listSome } from '../../core/text/units.ts';
import type { Output } from '../terminal.ts';
import { type Column, table } from './table.ts';

const COLUMNS: Column<RankedAgent>[] = [
  { title: 'AGENT', cell: ({ agent }) => agent },
  { title: 'SCORE', cell: ({ score }) => score.toFixed(1), figures: true },
  { title: 'STRENGTH', cell: ({ strength }) => String(strength), figures: true },
  {
    title: 'PASSED',
    cell: ({ passed, failed }) => (passed + failed ? `${passed}/${passed + failed}` : '-'),
    figures: true,
  },
  { title: 'EXPECTED', cell: ({ expected }) => expected.toFixed(1), figures: true },
  { title: 'BONUS', cell: ({ exploration }) => exploration.toFixed(1), figures: true },
];

export function renderRoute({ route, reason, taskType, evidence, ranking }: TaskRoute, output: Output): string {
  const clues = listSome(evidence.map((clue) => `"${oneLine(clue, 40)}"`));
  return [
    `${output.style.bold(oneLine(formatRoute(route)))}: ${oneLine(reason)}`,
    `Task type: ${taskType}${clues && `, from ${clues}`}`,
    ...(ranking.length > 0 ? ['', table(COLUMNS, ranking, output)] : []),
  ].join('\n');
}

export function routeData({ route, taskType, reason, scores, evidence, ranking }: TaskRoute) {
  return { agent: route.name, model: route.model ?? null, task_type: taskType, reason, scores, evidence, ranking };
}
