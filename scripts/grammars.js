// Fills grammars/ with the .wasm files and licences of the packages in grammars.json.
// Installed as dependencies, those packages would weigh a gigabyte and ask for clashing peers.
// A package with no `grammars` is there for its licence: its makers publish no usable .wasm file, so another builds it.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const FOLDER = join(import.meta.dirname, '../grammars');
const INSTALLED_PINS = join(FOLDER, 'grammars.json');

export function installGrammars() {
  const pins = readFileSync(join(import.meta.dirname, 'grammars.json'), 'utf8');
  if (!isInstalled(pins)) {
    rmSync(FOLDER, { recursive: true, force: true });
    mkdirSync(FOLDER);
    download(JSON.parse(pins));
    // Written last, so that an interrupted build starts again.
    writeFileSync(INSTALLED_PINS, pins);
  }
  const runtime = fileURLToPath(import.meta.resolve('web-tree-sitter/web-tree-sitter.wasm'));
  copyFileSync(runtime, join(FOLDER, 'web-tree-sitter.wasm'));
}

function isInstalled(pins) {
  if (!existsSync(INSTALLED_PINS) || readFileSync(INSTALLED_PINS, 'utf8') !== pins) return false;
  const names = Object.values(JSON.parse(pins)).flatMap((pin) => Object.keys(pin.grammars));
  return names.every((name) => existsSync(join(FOLDER, `${name}.wasm`)));
}

function download(pins) {
  const scratch = mkdtempSync(join(tmpdir(), 'polaris-grammars-'));
  try {
    // This may run inside `npm pack --dry-run` or `npm install -g`, whose flags a child npm inherits.
    const flags = ['--json', '--ignore-scripts', '--prefer-offline', '--no-dry-run', '--no-global'];
    const report = execFileSync('npm', ['pack', ...flags, '--pack-destination', scratch, ...Object.keys(pins)], {
      maxBuffer: Number.POSITIVE_INFINITY,
    });
    // It is a list up to npm 11, and has a key for each package from 12 on.
    const licences = Object.values(JSON.parse(report)).map((tarball) => unpack(scratch, tarball, pins[tarball.id]));
    writeFileSync(join(FOLDER, 'LICENSES.txt'), licences.join(`\n${'-'.repeat(80)}\n`));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Checks a tarball, copies its grammars out and returns its licence. */
function unpack(scratch, { id, filename, files }, { integrity, grammars }) {
  const tarball = join(scratch, filename);
  const found = `sha512-${createHash('sha512').update(readFileSync(tarball)).digest('base64')}`;
  if (found !== integrity) throw new Error(`${id} has the checksum ${found}, not the pinned ${integrity}`);

  const licence = files.find((file) => /^licen[cs]e/i.test(file.path)).path;
  const members = [licence, ...Object.values(grammars)].map((file) => `package/${file}`);
  execFileSync('tar', ['-xzf', tarball, '-C', scratch, ...members]);
  for (const [name, file] of Object.entries(grammars)) {
    writeFileSync(join(FOLDER, `${name}.wasm`), readFileSync(join(scratch, 'package', file)));
  }
  return `${id}\n\n${readFileSync(join(scratch, 'package', licence), 'utf8')}`;
}
