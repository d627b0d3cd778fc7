import type { Change } from '../../change/change.ts';
import { gitMaybe } from '../../git/git.ts';
import { listTree, readBlobs } from '../../git/trees.ts';
import { type Chunk, chunkFile } from '../../indexing/chunk.ts';
import { roleOf } from '../../search/roles.ts';
import { isSecretFile } from '../../secrets/names.ts';
import { fenced } from '../../text/fence.ts';
import { KB } from '../../text/units.ts';

const MOST = { characters: 4000, ofOne: 1200, names: 100, files: 30, bytes: 200 * KB, namesakes: 2 };

/** From the changed tree: the definitions that a diff's new lines call, and those that call what it changes. */
export async function relatedCode(change: Change, diff: string): Promise<string> {
  const added = new Set(diff.match(/(?<=^\+).*\w.*/gm));
  const isTouched = ({ ownText }: Chunk) => ownText.split('\n').some((line) => added.has(line));
  const [called, changed] = [new Set<string>(), new Set<string>()];
  for (const { path, after = '' } of change.files.filter((file) => isProduct(file.path) && diff.includes(file.path))) {
    const lines = after.split('\n');
    for (const chunk of (await chunkFile(path, after)).chunks.filter(isTouched)) {
      if (chunk.name) changed.add(chunk.name);
      for (const use of chunk.uses)
        if (use.called.some((line) => added.has(lines[line - 1] ?? ''))) called.add(use.name);
    }
  }
  const others = (await chunksNaming(change, [...changed, ...called])).filter(
    (chunk) => !change.paths.includes(chunk.path) || !isTouched(chunk),
  );
  // A name that many definitions have does not tell which is meant.
  const isCalled = ({ name }: Chunk) =>
    name && called.has(name) && others.filter((each) => each.name === name).length <= MOST.namesakes;
  const callers = others.filter(({ uses }) => uses.some(({ name }) => changed.has(name)));

  let room = MOST.characters;
  const sections = [...new Set([...others.filter(isCalled), ...callers])].flatMap(
    ({ path, startLine, endLine, name, content }) => {
      const title = `### ${path}:${startLine}-${endLine} ${name ?? ''}`.trim();
      const section = content.length <= Math.min(room, MOST.ofOne) ? `${title}\n${fenced(content)}` : title;
      room -= section.length;
      return room > 0 ? section : [];
    },
  );
  return sections.join('\n\n');
}

function isProduct(path: string): boolean {
  return roleOf(path) === 'source' && !isSecretFile(path);
}

async function chunksNaming(
  { repository, tree }: Change,
  names: readonly string[],
): Promise<(Chunk & { path: string })[]> {
  if (names.length === 0) return [];
  const patterns = names.slice(0, MOST.names).flatMap((name) => ['-e', name]);
  const found = await gitMaybe(repository, [
    'grep',
    '--no-color',
    '--no-recurse-submodules',
    '-lzwF',
    ...patterns,
    tree,
  ]);
  const listing = await listTree(repository, tree);
  const files = (found?.split('\0') ?? [])
    .map((hit) => hit.slice(tree.length + 1))
    .flatMap((path) => {
      const entry = listing.get(path);
      return entry && entry.size <= MOST.bytes && isProduct(path) ? { path, ...entry } : [];
    })
    .slice(0, MOST.files);
  const blobs = await readBlobs(repository, files);
  const all: (Chunk & { path: string })[] = [];
  for (const { path, id } of files) {
    const { chunks } = await chunkFile(path, blobs.get(id)?.toString() ?? '');
    all.push(...chunks.map((chunk) => ({ ...chunk, path })));
  }
  return all;
}
