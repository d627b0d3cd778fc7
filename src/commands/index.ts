import { defineCommand, expectNoWords } from '../cli/command.ts';
import { EXIT } from '../cli/exit.ts';
import { json, toggle } from '../cli/flags.ts';
import { shownPath } from '../cli/views/hits.ts';
import { showIndexEvents } from '../cli/views/index-events.ts';
import { InputError } from '../core/errors.ts';
import type { Changes } from '../core/indexing/changes.ts';
import { measureDrift } from '../core/indexing/drift.ts';
import { type IndexReport, refreshIndex } from '../core/indexing/refresh.ts';
import { formatCount, plural } from '../core/text/units.ts';
import { openContext } from '../core/context.ts';

export default defineCommand(
  {
    summary: 'bring the search index up to date',
    usage: ['[--rebuild] [--watch] [--skipped] [--json]', '--drift [--json]'],
    description: [
      'Reads the files that changed into the search index. A search does this by itself, so run it to build the index ahead of time, to see what is left out, or to keep it fresh.',
      'The files are those that git sees, less those that a `.polarisignore` names. Outside git, `.gitignore` files are still obeyed. Secrets, binaries, lock files, minified files, symbolic links and files over 1 MB are skipped.',
      'A run that is killed goes on from where it was. A damaged index is built again.',
    ],
    flags: {
      rebuild: toggle('Start from nothing. Searches use the old index until the new one is whole.'),
      drift: toggle('Change nothing; print the share of files that differ from the index.'),
      watch: toggle('Stay in the foreground, and index each change.'),
      skipped: toggle('List the files that are left out, and why.'),
      json,
    },
    examples: [
      ['polaris-index', 'Build or refresh the index.'],
      ['polaris-index --skipped', 'See why a file is not found.'],
      ['polaris-index --drift || polaris-index', 'Refresh it only if much has changed.'],
    ],
    files: {
      '.polaris/index.db': 'The index. It may be deleted at any time.',
      '.polarisignore': 'More files to leave out, written like .gitignore.',
      '.polaris/config.yaml': '`index.drift_threshold` is the percentage that `--drift` allows (default 5).',
      '$XDG_CACHE_HOME/polaris/indexes/': "The indexes of folders that can't be written.",
    },
    exits: {
      no: 'With `--drift`: it is above the threshold.',
      unavailable: 'The embedding provider failed, though keywords are indexed; or the disk did.',
    },
  },
  async ({ flags, words, terminal, signal }) => {
    expectNoWords(words);
    const context = await openContext();
    const run = { signal, onEvent: showIndexEvents(terminal) };

    if (flags.drift) {
      const other = (['rebuild', 'watch', 'skipped'] as const).find((name) => flags[name]);
      if (other) throw new InputError(`--drift and --${other} exclude each other`, 'Give one of them.');
      const drift = await measureDrift(context, run);
      const verdict = `${drift.exceeded ? 'above' : 'within'} the threshold of ${drift.threshold}%`;
      if (flags.json) terminal.json(drift);
      else terminal.print(`${drift.percent}% drift (${describe(drift)}), ${verdict}`);
      return drift.exceeded ? EXIT.no : EXIT.ok;
    }

    function show(report: IndexReport): void {
      if (flags.json) return terminal.json(report);
      const { files, chunks, skipped } = report;
      if (flags.skipped)
        for (const { path, reason } of skipped) terminal.print(`${shownPath(context, path)}: ${reason}`);
      const left =
        skipped.length > 0 ? `; ${formatCount(skipped.length)} skipped${flags.skipped ? '' : ' (see --skipped)'}` : '';
      terminal.print(`${plural(files, 'file')}, ${plural(chunks, 'chunk')}: ${describe(report)}${left}`);
    }

    const options = { ...run, rebuild: flags.rebuild };
    if (flags.watch)
      return (await import('../core/indexing/watch.ts')).watchIndex(context, { ...options, onRefresh: show });
    const report = await refreshIndex(context, options);
    show(report);
    return report.embeddings === 'incomplete' ? EXIT.unavailable : EXIT.ok;
  },
);

function describe(changes: Changes): string {
  const parts = (['added', 'changed', 'removed'] as const).filter((kind) => changes[kind] > 0);
  return parts.map((kind) => `${formatCount(changes[kind])} ${kind}`).join(', ') || 'up to date';
}
