import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { commonFolder } from '../git/folder.ts';
import { git } from '../git/git.ts';
import { ignoreRule } from '../git/paths.ts';
import type { Head } from '../git/head.ts';
import { makeFolder } from '../store/make-folder.ts';
import { shellWord } from '../text/printable.ts';
import { remove } from './system.ts';

// A workspace's .git is for the programs that run in it, and they may do with it as they like. Polaris runs no git of its own in it.

/** Settings that lead back to the user's repository, or out to a server. */
const NOT_LENT =
  /^(?:remote|branch|credential|https?|url|include(?:if)?|submodule|filter|extensions|index|feature|maintenance|gc|lfs)\.|^core\.(?:bare|worktree|repositoryformatversion|hookspath|fsmonitor|sparse\w*|splitindex|sshcommand|askpass)$/;

/** The loop's own branches hold other workers' attempts. */
const LOOPS_OWN = / refs\/heads\/polaris[/-]/;

/** What a workspace's repository is given of the user's, as copies. */
export interface Template {
  /** Every setting that git sees in the user's checkout. */
  settings: readonly { key: string; value: string }[];
  config: string;
  refs: string;
  gitFolder: string;
}

export async function readTemplate(root: string): Promise<Template> {
  const gitFolder = commonFolder(root);
  const [listed, refs] = await Promise.all([
    git(root, ['config', '--list', '--show-scope', '--show-origin', '-z']),
    git(root, ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/tags', 'refs/remotes']),
  ]);
  const all = [...listed.matchAll(/([^\0]*)\0(?:file:)?([^\0]*)\0([^\n\0]*)(?:\n([^\0]*))?\0/g)].map(
    ([, scope, file = '', key = '', value = 'true']) => ({ scope, file: resolve(root, file), key, value }),
  );
  const isLocal = (scope?: string) => scope === 'local' || scope === 'worktree';
  // An identity or a hook may come from a file that the global config includes only for the user's folder.
  const included = all
    .filter(({ scope, key }) => !isLocal(scope) && key.startsWith('includeif.'))
    .map(({ file, value }) => ({
      key: 'include.path',
      value: resolve(dirname(file), value.replace(/^~(?=\/)/, homedir())),
    }))
    .filter(({ value }) => all.some(({ file }) => file === value));
  const lent = [...included, ...all.filter(({ scope, key }) => isLocal(scope) && !NOT_LENT.test(key))];
  const format = all.find(({ key }) => key === 'extensions.objectformat')?.value;
  const own = [
    { key: 'core.repositoryformatversion', value: format ? '1' : '0' },
    ...(format ? [{ key: 'extensions.objectformat', value: format }] : []),
    { key: 'gc.auto', value: '0' },
    ...all.flatMap(({ key, value }) =>
      // A filter's key, or its store, is in the user's git folder. In a sandbox it may be unable to write there.
      /^filter\..*\.(?:clean|smudge|process)$/.test(key) && value
        ? [
            { key, value: `export GIT_DIR=${shellWord(gitFolder)}; ${value}` },
            { key: key.replace(/\w+$/, 'required'), value: 'false' },
          ]
        : [],
    ),
  ];
  return {
    settings: all,
    gitFolder,
    config: [...lent, ...own].map(formatSetting).join(''),
    refs: refs
      .split('\n')
      .flatMap((line) => (line && !LOOPS_OWN.test(line) ? `${line}\n` : []))
      .join(''),
  };
}

function formatSetting({ key, value }: { key: string; value: string }): string {
  const [, section, subsection, name] = /^([^.]*)\.(?:(.*)\.)?([^.]*)$/s.exec(key) ?? [];
  const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  return `[${section}${subsection === undefined ? '' : ` ${quoted(subsection)}`}]\n\t${name} = ${quoted(value)}\n`;
}

export interface Contents {
  head: Head;
  /** More folders of objects that it may read. */
  objects: readonly string[];
  /** Paths that the user's rules may not ignore, and that are nobody's work. */
  ignored: readonly string[];
}

/** Makes the repository in `folder` anew, without an index. */
export async function writeRepository(
  folder: string,
  template: Template,
  { head, objects, ignored }: Contents,
): Promise<void> {
  const own = join(folder, '.git');
  const exclude = join(template.gitFolder, 'info/exclude');
  const branch = `refs/heads/${head.branch ?? 'main'}`;
  const isDetached = head.branch === null && head.commit !== null;
  const files = {
    HEAD: isDetached ? `${head.commit}\n` : `ref: ${branch}\n`,
    config: template.config,
    'packed-refs': head.commit ? template.refs : '',
    'objects/info/alternates': [...objects, join(template.gitFolder, 'objects'), ''].join('\n'),
    'info/exclude': `${existsSync(exclude) ? readFileSync(exclude, 'utf8') : ''}\n${ignored.map(ignoreRule).join('')}`,
    ...(head.commit && !isDetached && { [branch]: `${head.commit}\n` }),
  };
  await remove(own);
  makeFolder(join(own, 'refs'));
  for (const [path, content] of Object.entries(files)) {
    makeFolder(dirname(join(own, path)));
    writeFileSync(join(own, path), content);
  }
  if (existsSync(join(template.gitFolder, 'shallow')))
    copyFileSync(join(template.gitFolder, 'shallow'), join(own, 'shallow'));
}
