import { isUtf8 } from 'node:buffer';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, gitBytes, type Repository } from '../git/git.ts';
import { openTemporaryFolder } from '../process/temporary.ts';

// Plumbing reads none of the user's settings for diffs, such as diff.noprefix or format.signOff.
const DIFF = ['-c', 'core.quotePath=true', 'diff-tree', '-r', '--patch', '--binary', '--ignore-submodules=none'];

/** The difference between two trees, for `git apply`. */
export function formatPatch(repository: Repository, from: string, to: string): Promise<Buffer> {
  return diff(repository, [from, to], isUtf8);
}

/** A commit as a mail, for `git am`. That strips carriage returns, so a file that has any goes as a binary one. */
export async function formatMail(repository: Repository, commit: string): Promise<Buffer> {
  const [message, patch] = await Promise.all([
    gitBytes(repository, [
      'diff-tree',
      '--root',
      '--always',
      '--no-patch',
      '--pretty=email',
      '--encoding=UTF-8',
      commit,
    ]),
    diff(repository, ['--root', '--no-commit-id', commit], (text) => isUtf8(text) && !text.includes('\r')),
  ]);
  return patch.length > 0
    ? Buffer.concat([Buffer.from(`${withWholeSubject(message.toString())}---\n\n`), patch])
    : patch;
}

/** `git am` strips a leading "[core]" or "Re:". It stops at an encoded line feed, and then trims that. */
function withWholeSubject(mail: string): string {
  return mail.replace(/(?<=\nSubject: )(?=(?:=\?UTF-8\?q\?)?(?:\[|=5B|re:|re=3A))/i, '=?UTF-8?q?=0A?=');
}

async function diff(repository: Repository, what: string[], travels: (text: Buffer) => boolean): Promise<Buffer> {
  const whole = await gitBytes(repository, [...DIFF, '--find-renames', ...what]);
  if (travels(whole)) return whole;
  // Without renames, both list the same files in the same order.
  const [text = [], binary = []] = (
    await Promise.all([gitBytes(repository, [...DIFF, ...what]), allBinary(repository, what)])
  ).map((patch) =>
    patch
      .toString('latin1')
      .split(/(?<=\n)(?=diff --git )/)
      .map((file) => Buffer.from(file, 'latin1')),
  );
  return Buffer.concat(text.map((file, index) => (travels(file) ? file : (binary[index] ?? file))));
}

/** With an empty work tree and index, the project's own attributes have no say. */
async function allBinary(repository: Repository, what: string[]): Promise<Buffer> {
  const gitDir = await git(repository, ['rev-parse', '--absolute-git-dir']);
  const empty = await openTemporaryFolder('attributes');
  try {
    const { path } = empty;
    writeFileSync(join(path, '.gitattributes'), '* -diff\n');
    const env = { GIT_DIR: gitDir, GIT_WORK_TREE: path, GIT_INDEX_FILE: join(path, 'index') };
    return await gitBytes(repository, ['-C', path, ...DIFF, ...what], { env });
  } finally {
    await empty.remove();
  }
}
