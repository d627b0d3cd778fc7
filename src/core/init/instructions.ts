import { InputError } from '../errors.ts';

const START = '<!-- polaris:start -->';
const END = '<!-- polaris:end -->';

const SECTION = `${START}
## Polaris

This project has the \`polaris\` MCP server.

- Find code with \`search_code\` before you read whole files. \`find_callers\`, \`find_callees\` and \`file_outline\` go on from a hit.
- The plan is in \`Polaris.md\`. See it with \`read_plan\`, take a task with \`start_task\` and finish it with \`complete_task\`, which runs the checks. After a phase's last task, call \`review_phase\`. Don't tick tasks or approve phases yourself.
- Call \`run_qa\` before you say that work is done. Fix the code, and never skip or weaken a test to make it pass.
- Begin with \`read_notes\`, and leave what the next agent must know with \`add_note\`.
${END}`;

const marker = (name: string) => new RegExp(`^[ \\t]*<!--\\s*polaris:${name}\\s*-->[ \\t]*$`, 'gim');

/** A file of instructions with Polaris's section added or renewed. All that is outside the markers stays. */
export function withInstructions(text: string, path: string): string {
  const [starts, ends] = [[...text.matchAll(marker('start'))], [...text.matchAll(marker('end'))]];
  const [start, end] = [starts[0], ends[0]];
  if (!start && !end) return `${text}${separator(text)}${SECTION}\n`;
  if (!start || !end || end.index < start.index || starts.length + ends.length > 2) {
    throw new InputError(
      `${path} must have one ${START} and then one ${END}`,
      'Mend or remove the markers, then run this again.',
    );
  }
  return text.slice(0, start.index) + SECTION + text.slice(end.index + end[0].length);
}

function separator(text: string): string {
  if (text === '' || text.endsWith('\n\n')) return '';
  return text.endsWith('\n') ? '\n' : '\n\n';
}
