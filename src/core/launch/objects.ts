import { git, gitBytes, type Repository } from '../git/git.ts';
import { KB } from '../text/units.ts';

const PIECE = 256 * KB;

/** Carries git trees between two repositories that share nothing, each object once. */
export class ObjectExchange {
  private readonly shared = new Set<string>();
  private pieces: Buffer[] = [];

  constructor(private readonly repository: Repository) {}

  /** Both sides have these. */
  note(...trees: string[]): void {
    for (const tree of trees) this.shared.add(tree);
  }

  async send(
    trees: readonly string[],
    send: (piece: { type: 'objects'; base64: string; isLast: boolean }) => Promise<void>,
  ): Promise<void> {
    const wanted = trees.filter((tree) => !this.shared.has(tree));
    if (wanted.length === 0) return;
    const input = [...wanted, ...[...this.shared].map((tree) => `^${tree}`)].map((line) => `${line}\n`).join('');
    const pack = await gitBytes(this.repository, ['pack-objects', '--revs', '--stdout', '--quiet', '--window=0'], {
      input,
    });
    for (let start = 0; start < pack.length; start += PIECE)
      await send({
        type: 'objects',
        base64: pack.toString('base64', start, start + PIECE),
        isLast: start + PIECE >= pack.length,
      });
    this.note(...wanted);
  }

  /** With `isStrict`, git refuses objects that are malformed, such as a tree with a `.git` in it. */
  async receive(
    { base64, isLast }: { base64: string; isLast: boolean },
    { isStrict }: { isStrict: boolean },
  ): Promise<void> {
    this.pieces.push(Buffer.from(base64, 'base64'));
    if (!isLast) return;
    const input = Buffer.concat(this.pieces);
    this.pieces = [];
    await git(this.repository, isStrict ? ['unpack-objects', '-q', '--strict'] : ['index-pack', '--stdin'], { input });
  }
}
