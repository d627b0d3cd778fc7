import { VERSION } from '../core/installation.ts';
import { loadAll } from './catalogue.ts';
import type { Manual } from './command.ts';
import { EXIT, USUAL_MEANINGS } from './exit.ts';
import { flagRows } from './help.ts';
import { overview } from './overview.ts';

/** Every man page by its file name. The build writes them to `man/`. */
export async function manPages(): Promise<(readonly [file: string, roff: string])[]> {
  const commands = await loadAll();
  const programs = commands.map(([name]) => `polaris-${name}`);
  return [
    ['polaris.1', renderMan('polaris', await overview(), programs)] as const,
    ...commands.map(
      ([name, manual]) => [`polaris-${name}.1`, renderMan(`polaris-${name}`, manual, ['polaris'])] as const,
    ),
  ];
}

function renderMan(program: string, manual: Manual, related: string[]): string {
  const meanings: Record<string, string | undefined> = { ...USUAL_MEANINGS, ...manual.exits };
  const exits = Object.entries(EXIT).flatMap(([kind, code]): [string, string][] => {
    const meaning = meanings[kind];
    return meaning ? [[String(code), meaning]] : [];
  });
  const sections = {
    NAME: `${program} \\- ${escape(manual.summary)}`,
    SYNOPSIS: manual.usage.map((form) => `\\fB${escape(program)}\\fR ${escape(form)}`.trimEnd()).join('\n.br\n'),
    DESCRIPTION: manual.description.map(prose).join('\n.PP\n'),
    COMMANDS: terms(Object.entries(manual.actions ?? {})),
    OPTIONS: terms(flagRows(manual)),
    EXAMPLES: terms(manual.examples),
    ENVIRONMENT: terms(Object.entries(manual.environment ?? {})),
    FILES: terms(Object.entries(manual.files)),
    'EXIT STATUS': terms(exits),
    'SEE ALSO': related.map((name) => `\\fB${escape(name)}\\fR(1)`).join(',\n'),
  };
  const body = Object.entries(sections).flatMap(([title, text]) => (text ? [`.SH ${title}\n${text}\n`] : []));
  return `.TH ${program.toUpperCase()} 1 "" "Polaris ${VERSION}" "Polaris Manual"\n.nh\n.ad l\n${body.join('')}`;
}

function terms(rows: readonly (readonly [string, string])[]): string {
  return rows.map(([term, meaning]) => `.TP\n\\fB${escape(term)}\\fR\n${prose(meaning)}`).join('\n');
}

function prose(text: string): string {
  return escape(text).replace(/`([^`]+)`/g, '\\fB$1\\fR');
}

/** Hyphens and quotes are spelled out, so that a command copied from the page runs. */
function escape(text: string): string {
  return text
    .replaceAll('\\', '\\e')
    .replaceAll('-', '\\-')
    .replaceAll("'", '\\(aq')
    .replaceAll('~', '\\(ti')
    .replaceAll('…', '...')
    .replace(/^\./gm, '\\&.');
}
