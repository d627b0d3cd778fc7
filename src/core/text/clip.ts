import { plural } from './units.ts';

/** Text of about `limit` characters at most. The middle goes, since causes come first and conclusions last. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2);
  return `${text.slice(0, half)}\n[… ${plural(text.length - 2 * half, 'character')} left out …]\n${text.slice(-half)}`;
}
