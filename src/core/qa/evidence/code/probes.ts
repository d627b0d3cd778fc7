import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { languageOf } from '../../../indexing/languages.ts';
import { isFile, readText } from '../../../text/files.ts';
import { MB } from '../../../text/units.ts';
import { type Edit, insertion } from './edits.ts';
import { GRAMMARS, type Grammar } from './grammars.ts';
import type { Statement } from './statements.ts';

/** A probe's word that its statement ran, and under which test, as far as it could tell. */
export interface Hit {
  statement: Statement;
  file: string;
  name: string;
}

const MAX_LOG_BYTES = 128 * MB;

/** A probe needs nothing of its process's environment, so it works under any runner, and in what the tests start. */
interface Dialect {
  /** The statement that reports probe `id`. `unit` is a number that no other file has. */
  call(id: number, unit: number, runtime: string, log: string): string;
  /** What its file needs besides. */
  support?(source: string, unit: number, runtime: string, log: string): Edit[];
}

const quoted = (text: string) => JSON.stringify(text);

const DIALECTS: Record<Grammar['probe'], Dialect> = {
  'probe.js': {
    call(id, _, runtime, log) {
      // Inside a string it is the same to a module of either kind, a bundler and a type checker.
      const load = `try{var p=process,fs=p.getBuiltinModule?p.getBuiltinModule('fs'):p.mainModule.require('fs');return Function('fs','log',fs.readFileSync(${quoted(runtime)},'utf8')+';return JSON.polarisProbe')(fs,${quoted(log)})}catch(e){return Number}`;
      return `void(globalThis.Object(JSON).polarisProbe||globalThis.Function(${quoted(load)})())(${id})`;
    },
  },
  'probe.py': {
    call(id, _, runtime, log) {
      // Tests replace `open`, and the import system's own reader is always loaded.
      const text = `__import__("_frozen_importlib_external").SourceFileLoader("", "").get_data(${quoted(runtime)})`;
      const load = `exec(${text}, {"LOG": ${quoted(log)}}) or __import__("sys").polaris_probe`;
      return `(__import__("sys").__dict__.get("polaris_probe") or ${load})(${id})`;
    },
  },
  'probe.go': {
    call: (id, unit) => `polarisProbe${unit}(${id})`,
    support(source, unit, runtime, log) {
      const clause = /^package \w+/m.exec(source.replace(/\/\*[^]*?\*\//g, (comment) => ' '.repeat(comment.length)));
      const imports = ['os', 'runtime', 'strconv', 'strings', 'sync'].map((name) => `polaris_${name} "${name}"`);
      return [
        insertion(clause ? clause.index + clause[0].length : 0, `; import (${imports.join('; ')})`),
        insertion(source.length, `\n${filled(runtime, unit, log)}`),
      ];
    },
  },
  'probe.rs': {
    call: (id, _, runtime, log) => filled(runtime, id, log).replace(/\n */g, ' ').replace(/; $/, ''),
  },
  'probe.java': {
    call: (id, unit) => `PolarisProbe${unit}.hit(${id})`,
    support: (source, unit, runtime, log) => [insertion(source.length, `\n${filled(runtime, unit, log)}`)],
  },
};

/** Writes probes into a workspace's code, and reads what they have logged. */
export class Probes {
  private readonly log: string;

  constructor(
    /** A probe's number is its statement's place here. Those of one text stand together. */
    private readonly statements: readonly Statement[],
    private readonly reporters: { path: string; results: string },
  ) {
    this.log = join(reporters.results, 'reach.log');
  }

  /** For all the probes of one file. None moves a line, except in Python, where a compound statement must start one. */
  editsFor(statements: readonly Statement[], source: string): Edit[] {
    const [first] = statements;
    const probe = first && GRAMMARS[languageOf(first.path)]?.probe;
    if (!probe) return [];
    const unit = this.statements.indexOf(first);
    const [dialect, runtime] = [DIALECTS[probe], join(this.reporters.path, 'reach', probe)];
    const [openings, closings]: [Edit[], Edit[]] = [[], []];
    for (const [index, { start, end, form, attributes }] of statements.entries()) {
      const call = dialect.call(unit + index, unit, runtime, this.log);
      const indent = source.slice(source.lastIndexOf('\n', start - 1) + 1, start);
      const separator = probe === 'probe.py' && indent.trim() === '' ? `\n${indent}` : '; ';
      const [opening, closing] = {
        before: [call + separator + attributes, ''],
        after: ['', `; ${call};`],
        braced: [`{ ${call}; `, ' }'],
        expression: probe === 'probe.py' ? [`(${call} or (`, '))'] : [`(${call}, `, ')'],
      }[form];
      openings.push(insertion(start, opening ?? ''));
      closings.unshift(insertion(end, closing ?? ''));
    }
    return [...closings, ...openings, ...(dialect.support?.(source, unit, runtime, this.log) ?? [])];
  }

  read(): Hit[] {
    const lines = new Set(isFile(this.log) ? readText(this.log, MAX_LOG_BYTES)?.split('\n') : []);
    return [...lines].flatMap((line) => {
      const [, id, file = '', name = ''] = /^(\d+)\t([^\t]*)\t(.*)$/.exec(line) ?? [];
      const statement = id ? this.statements[Number(id)] : undefined;
      return statement ? { statement, file, name } : [];
    });
  }
}

/** A compiled language has the probe's code written into the file. */
function filled(runtime: string, number: number, log: string): string {
  return readFileSync(runtime, 'utf8')
    .replace(/^\s*\/\/.*\n/gm, '')
    .replaceAll('NUMBER', String(number))
    .replace('"LOG"', () => quoted(log));
}
