import { PLAN_FILE } from '../config/locations.ts';
import { InputError } from '../errors.ts';
import { git, GitError, type Repository } from '../git/git.ts';
import { withScratchIndex } from '../git/scratch-index.ts';
import { oneLine } from '../text/printable.ts';

/** `tree` with a patch applied. No file is written, and git refuses a path that leaves the project or enters `.git`. */
export async function applyPatch(repository: Repository, tree: string, patch: Buffer): Promise<string> {
  const input = asItWasWritten(patch);
  if (!input.toString().trim()) throw new InputError('the patch is empty', 'Check the command that wrote it.');
  const exactly = ['--whitespace=nowarn', '--no-ignore-whitespace'];
  const patched = await withScratchIndex(repository, async (scratch) => {
    await git(scratch, ['read-tree', tree]);
    await git(scratch, ['apply', '--cached', ...exactly, `--exclude=${PLAN_FILE}`], { input }).catch(refuse);
    return git(scratch, ['write-tree']);
  });
  if (patched === tree) throw new InputError('the patch changes nothing', 'Check the command that wrote it.');
  return patched;
}

/** An editor or a Windows shell may have added a BOM, and a carriage return to every line. */
function asItWasWritten(patch: Buffer): Buffer {
  const text = patch.toString('latin1').replace(/^\xef\xbb\xbf/, '');
  return Buffer.from(/(?<!\r)\n/.test(text) ? text : text.replaceAll('\r\n', '\n'), 'latin1');
}

function refuse(error: unknown): never {
  if (!(error instanceof GitError)) throw error;
  throw new InputError(
    `the patch can't be applied: ${oneLine(
      error.output
        .replace(/^(?:error|fatal): /gm, '')
        .trim()
        .replaceAll('\n', '; '),
      400,
    )}`,
    'It must be what git diff or git format-patch prints, for your files as they are now.',
  );
}
