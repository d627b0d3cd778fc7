import type { Manual } from './command.ts';
import { signature } from './flags.ts';

const WIDTH = 80;

export function flagRows({ flags }: Manual): [signature: string, meaning: string][] {
  return [
    ...Object.entries(flags).map(([name, flag]): [string, string] => [signature(name, flag), flag.describe]),
    ['-h, --help', 'Show this help.'],
    ['--version', 'Show the version.'],
  ];
}

export function renderHelp(program: string, manual: Manual): string {
  const examples = manual.examples.slice(0, 3).map(([command]) => `  ${command}`);
  return [
    manual.usage.map((form, index) => `${index === 0 ? 'Usage:' : '      '} ${program} ${form}`.trimEnd()).join('\n'),
    wrap(manual.description[0] ?? manual.summary, WIDTH).join('\n'),
    ...(manual.actions ? [`Commands:\n${columns(Object.entries(manual.actions))}`] : []),
    `Options:\n${columns(flagRows(manual))}`,
    `Examples:\n${examples.join('\n')}`,
    `More: man ${program}`,
  ].join('\n\n');
}

function columns(rows: [string, string][]): string {
  const indent = Math.max(...rows.map(([term]) => term.length)) + 4;
  const line = ([term, meaning]: [string, string]) =>
    `  ${term}`.padEnd(indent) + wrap(meaning, WIDTH - indent).join(`\n${' '.repeat(indent)}`);
  return rows.map(line).join('\n');
}

function wrap(text: string, width: number): string[] {
  return (text.match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+`, 'g')) ?? []).map((line) => line.trimEnd());
}
