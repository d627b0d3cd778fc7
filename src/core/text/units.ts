export const KB = 1024;
export const MB = 1024 * KB;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const DURATION_UNITS: Record<string, number> = { '': SECOND, s: SECOND, m: MINUTE, h: HOUR, d: DAY };

/** Milliseconds in `90`, `1.5s`, `30m`, `8h` or `7d`; undefined for anything else, or for zero. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([smhd]?)$/.exec(text.trim().toLowerCase()) ?? [];
  return Math.round(Number(amount) * (DURATION_UNITS[unit] ?? 0)) || undefined;
}

/** The time that `7d` or `2026-03-09` (local midnight) stands for. An age needs its unit: `30` could mean days. */
export function parseMoment(text: string, now: number): number | undefined {
  const age = /[a-z]/i.test(text) ? parseDuration(text) : undefined;
  if (age) return now - age;
  const [, day] = /^\d{4}-\d\d-(\d\d)$/.exec(text) ?? [];
  const midnight = new Date(`${text}T00:00`);
  // Date takes February 30 for a day in March.
  return midnight.getDate() === Number(day) ? midnight.getTime() : undefined;
}

/** Node fires a timer at once if its delay is past 24.8 days. */
export function timerDelay(ms: number): number {
  return Math.min(ms, 2 ** 31 - 1);
}

export function formatDuration(ms: number): string {
  if (ms < SECOND) return `${Math.round(ms)}ms`;
  if (ms < MINUTE) return `${Number((ms / SECOND).toFixed(1))}s`;
  const [large, small, names] = ms < HOUR ? [MINUTE, SECOND, 'ms'] : [HOUR, MINUTE, 'hm'];
  const rest = Math.floor((ms % large) / small);
  return `${Math.floor(ms / large)}${names[0]}${rest ? ` ${rest}${names[1]}` : ''}`;
}

export function formatAge(ms: number): string {
  if (ms < MINUTE) return 'just now';
  const [unit, name] = ms < HOUR ? [MINUTE, 'm'] : ms < DAY ? [HOUR, 'h'] : [DAY, 'd'];
  return `${Math.floor(ms / unit)}${name} ago`;
}

export function formatBytes(bytes: number): string {
  if (bytes < KB) return `${bytes} B`;
  return bytes < MB ? `${Math.ceil(bytes / KB)} KB` : `${Math.ceil((bytes / MB) * 10) / 10} MB`;
}

/** `1,234`. Intl would do this too, but it takes longer to load than a search takes to run. */
export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

/** A rough count for text whose tokenizer is unknown. */
export function estimateTokens(text: string): number {
  return Math.ceil(text.length / 4);
}

/** `a, b, c and 4 more` */
export function listSome(items: readonly string[], shown = 3): string {
  const more = items.length - shown;
  return items.slice(0, shown).join(', ') + (more > 0 ? ` and ${formatCount(more)} more` : '');
}

/** A small cost keeps enough digits not to read as free. */
export function formatDollars(dollars: number): string {
  return `$${dollars > 0 && dollars < 0.1 ? Math.max(dollars, 0.0001).toFixed(4) : dollars.toFixed(2)}`;
}
