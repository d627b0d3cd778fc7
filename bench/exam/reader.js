// An ACP agent that examines and reviews by replaying recorded answers. With a mailbox, it asks a live reader for any that it lacks.
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { serve } from '../acp.js';
import { git, lines } from '../search/history.js';
import { readLines } from './records.js';

const { task, patch, answers, calls, mailbox } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const folder = process.cwd();

function kindOf(prompt) {
  if (prompt.startsWith('You are the examiner. Someone else')) return 'blind';
  if (prompt.startsWith('You are the examiner.')) return 'sighted';
  return prompt.startsWith('You are the reviewer. An examiner') ? 'hearing' : 'review';
}

/** The first blind answer depends only on the task and the new signatures, so it serves each patch that has the same. */
async function record(key, kind, prompt) {
  const keep = (entry) => appendFileSync(answers, `${JSON.stringify(entry)}\n`);
  if (!key.endsWith(' blind 1')) return keep({ key, ...(await askLive(kind, prompt)) });
  const [signatures = ''] = /(?<=^# The signatures .*\n)[^]*?(?=^# Your answer)/m.exec(prompt) ?? [];
  const shared = `${task} blind ${createHash('sha256').update(signatures).digest('hex').slice(0, 8)}`;
  if (!recorded(shared)) keep({ key: shared, ...(await askLive(kind, prompt)) });
  keep({ key, same_as: shared });
}

function recorded(key) {
  const entry = readLines(answers).find((each) => each.key === key);
  return entry?.same_as ? recorded(entry.same_as) : entry;
}

/** Each kind of call has a folder of its own, so that whoever answers blind never sees a diff. */
async function askLive(kind, prompt) {
  const id = join(mailbox, kind === 'hearing' ? 'review' : kind, `${Date.now()}-${process.pid}`);
  const listFiles = () => lines(git(folder, 'ls-files', '--cached', '--others', '--exclude-standard'));
  const before = new Set(listFiles());
  mkdirSync(dirname(id), { recursive: true });
  writeFileSync(`${id}.draft`, `FOLDER: ${folder}\n\n${prompt}`);
  renameSync(`${id}.draft`, `${id}.prompt`);
  while (!existsSync(`${id}.answer`)) await sleep(1000);
  // Its writer may not have finished.
  await sleep(500);
  const text = readFileSync(`${id}.answer`, 'utf8').replaceAll(`${folder}/`, '');
  const written = listFiles().filter((path) => !before.has(path) && text.includes(path) && existsSync(path));
  return { text, files: Object.fromEntries(written.map((path) => [path, readFileSync(path, 'utf8')])) };
}

await serve(async (prompt) => {
  const kind = kindOf(prompt);
  const key = `${task} ${patch} ${kind} ${readLines(calls).filter((call) => call.kind === kind).length + 1}`;
  if (mailbox && !recorded(key)) await record(key, kind, prompt);
  const answer = recorded(key);
  appendFileSync(calls, `${JSON.stringify({ kind, characters: prompt.length, isMissing: !answer })}\n`);
  for (const [path, source] of Object.entries(answer?.files ?? {})) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, source);
  }
  return answer?.text ?? '';
});
