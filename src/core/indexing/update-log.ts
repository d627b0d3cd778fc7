import { git, GitError } from '../git/git.ts';
import { type CommitRecord, replaceLog, storedCommits } from '../store/index/commits.ts';
import type { IndexRun } from './events.ts';
import type { OpenIndex } from './open.ts';
import { termsOf } from './terms.ts';

const MAX_COMMITS = 2000;
const MAX_MESSAGE_LENGTH = 600;

// A commit that touches more files than this is a reformatting or a move, and its subject describes none of them.
const MAX_COMMIT_SIZE = 30;

// A commit this far back counts half as much as the latest.
const HALF_WEIGHT_AGE = 200;

// The user's and the project's git settings must not change the format. Finding renames would read blobs.
const LOG_FORMAT = [
  '-z',
  '--format=%x01%s%n%b',
  '--name-only',
  '--root',
  '--no-renames',
  '--no-show-signature',
  '--encoding=UTF-8',
];

/** Makes the stored history the latest commits up to `head`. Only those that are new to it are read. */
export async function updateLog(
  { index, root }: OpenIndex,
  head: string | undefined,
  { signal, onEvent }: IndexRun,
): Promise<void> {
  const hashes = head ? await listCommits(root, head, signal) : [];
  const stored = storedCommits(index);
  const unread = hashes.filter((hash) => !stored.has(hash));
  const added = await readCommits(root, unread, signal).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    onEvent?.({ type: 'notice', message: `ranking without past commits, because ${error.message}` });
    return [];
  });
  const weightOf = (age: number, size: number) => 1 / Math.sqrt(size || 1) / (1 + age / HALF_WEIGHT_AGE);
  replaceLog(index, { head, hashes, added, weightOf });
}

async function listCommits(root: string, head: string, signal: AbortSignal): Promise<string[]> {
  const listed = await git(root, ['rev-list', '--no-merges', `--max-count=${MAX_COMMITS}`, head, '--'], { signal });
  return listed.split('\n').filter(Boolean);
}

async function readCommits(root: string, hashes: string[], signal: AbortSignal): Promise<CommitRecord[]> {
  if (hashes.length === 0) return [];
  // A partial clone would otherwise fetch what it lacks, one commit at a time.
  const options = { input: `${hashes.join('\n')}\n`, env: { GIT_ALLOW_PROTOCOL: 'none' }, signal };
  const log = await git(root, ['log', '--no-walk=unsorted', '--stdin', ...LOG_FORMAT], options);
  const entries = `\0${log}`.split('\0\x01').slice(1);
  return hashes.map((hash, place) => {
    const [message = '', ...fields] = (entries[place] ?? '').split('\0');
    const subject = message.slice(0, message.indexOf('\n'));
    const paths = fields.map((field) => field.replace(/^\n/, '')).filter(Boolean);
    return {
      hash,
      subject,
      terms: termsOf(message.slice(0, MAX_MESSAGE_LENGTH)),
      paths: paths.length > MAX_COMMIT_SIZE ? [] : paths,
    };
  });
}
