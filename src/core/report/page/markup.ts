import { printable } from '../../text/printable.ts';

/** Text that is HTML already. Any other string is escaped on its way into a page. */
export class Markup {
  constructor(readonly source: string) {}
}

/** `false`, `null` and `undefined` show as nothing. */
export type Content = Markup | string | number | false | null | undefined | readonly Content[];

export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.map((part, index) => part + render(contents[index])).join(''));
}

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === null || content === undefined) return '';
  if (typeof content === 'object') return content.map(render).join('');
  return printable(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
