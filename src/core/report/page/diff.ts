import type { Evidence } from '../../qa/evidence/receipt.ts';
import { plural } from '../../text/units.ts';
import type { DiffLine, FileDiff } from '../diffs.ts';
import { html, type Markup } from './markup.ts';

const LINE_WIDTH = 1000;

/** A commit's files, with what the evidence says of a line beside that line. */
export function diffView(files: readonly FileDiff[], evidence: Evidence | null): Markup[] {
  return files.map(({ path, isGenerated, added, removed, lines, leftOut }) => {
    const unreached = evidence?.unreached.find((each) => each.path === path)?.lines ?? [];
    const survivors = evidence?.unnoticed.filter((each) => each.path === path) ?? [];
    const marksOf = ({ kind, number = 0 }: DiffLine) =>
      kind === 'removed'
        ? []
        : [
            ...(unreached.includes(number) ? ['no test ran this'] : []),
            ...survivors.flatMap(({ line, what }) => (line === number ? `no test notices ${what}` : [])),
          ];
    const rest: DiffLine[] = leftOut > 0 ? [{ kind: 'heading', text: `${plural(leftOut, 'more line')} left out` }] : [];
    const rows = [...lines, ...rest].map(
      (line) =>
        html`<div class="${line.kind}"><span>${line.number}</span><code>${line.text.slice(0, LINE_WIDTH)}${marksOf(line).map((mark) => html` <mark>${mark}</mark>`)}</code></div>`,
    );
    return html`<details class="diff"${!isGenerated && html` open`}><summary><code>${path}</code> <span class="remark">+${added} -${removed}</span></summary>${rows}</details>`;
  });
}
