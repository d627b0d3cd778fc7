import picomatch from 'picomatch';

export interface Claim {
  pattern: string;
  /** The first of the task's paths that the pattern covers. */
  path: string;
}

/**
 * The ownership patterns that have a claim on a task, strongest first. Each path belongs to the most specific pattern
 * that covers it; the owner of the most paths comes first, and then the owner of the first one mentioned.
 */
export function claimsOn(paths: readonly string[], ownership: Readonly<Record<string, string>>): Claim[] {
  const rules = Object.keys(ownership)
    .toSorted((a, b) => specificity(b) - specificity(a))
    .map((pattern) => ({ pattern, covers: matcher(pattern) }));
  const claims = paths.flatMap((path) => {
    const rule = rules.find(({ covers }) => covers(path));
    return rule ? [{ pattern: rule.pattern, path }] : [];
  });

  const owned = new Map<string | undefined, number>();
  for (const { pattern } of claims) owned.set(ownership[pattern], (owned.get(ownership[pattern]) ?? 0) + 1);
  const share = ({ pattern }: Claim) => owned.get(ownership[pattern]) ?? 0;
  return claims
    .filter((claim) => claim === claims.find(({ pattern }) => pattern === claim.pattern))
    .toSorted((a, b) => share(b) - share(a));
}

function specificity(pattern: string): number {
  return pattern.replaceAll(/[*?]|\{.*?\}/g, '').length;
}

/** As in .gitignore: a pattern with no inner slash matches at any depth, and a folder covers all that is in it. */
function matcher(pattern: string): (path: string) => boolean {
  const trimmed = pattern.replace(/\/$/, '');
  const glob = trimmed.includes('/') ? trimmed.replace(/^\.?\//, '') : `**/${trimmed}`;
  return picomatch([glob, `${glob}/**`], { dot: true, nonegate: true, noextglob: true });
}
