import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { ROOT, sandbox } from '../support/sandbox.ts';

const PROGRAMS = Object.keys(manifest.bin).filter((program) => program !== 'polaris');

test.each(PROGRAMS)(
  '%s has help that fits 80 columns, and the same flags in its man page and completion',
  async (program) => {
    const box = sandbox({ git: false });
    const help = await box.run([program, '--help']);
    expect(help).toEqual(await box.run(['polaris', program.replace('polaris-', ''), '-h']));
    const [, options] = /\nOptions:\n([^]*?)\n\n/.exec(help.stdout);
    expect(options.split('\n').filter((line) => line.length > 80)).toEqual([]);

    const man = readFileSync(join(ROOT, 'man', `${program}.1`), 'utf8').replaceAll('\\-', '-');
    const { stdout: offered } = await box.shell(
      `eval "$(polaris completion bash)"; COMP_WORDS=(${program} --) COMP_CWORD=1; _polaris; echo "\${COMPREPLY[@]}" --version`,
    );
    expect(offered.trim().split(' ')).toEqual(options.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm));
    for (const part of [...offered.trim().split(' '), 'DESCRIPTION', 'EXAMPLES', 'FILES', 'EXIT STATUS'])
      expect(man).toContain(part);
  },
);

test.each(PROGRAMS)('%s refuses an unknown flag in two lines, and changes nothing', async (program) => {
  const box = sandbox({ git: false });
  const { code, stdout, stderr } = await box.run([program, '--nonsense']);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toMatch(new RegExp(`^${program}: unknown flag --nonsense\n.+\n$`));
  expect(box.exists('.polaris')).toBe(false);
});

test('polaris lists its commands, gives its version, and suggests the one that was meant', async () => {
  const box = sandbox({ git: false });
  const { stdout } = await box.run(['polaris']);
  for (const program of PROGRAMS) expect(stdout).toContain(`\n  ${program.replace('polaris-', '')} `);
  expect((await box.run(['polaris', '--version'])).stdout).toBe(`${manifest.version}\n`);
  expect(await box.run(['polaris', 'serach'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean search?'),
  });
});

test("completion offers a flag's values", async () => {
  const { stdout } = await sandbox({ git: false }).shell(
    'eval "$(polaris completion bash)"; COMP_WORDS=(polaris loop --policy a) COMP_CWORD=3; _polaris; echo "${COMPREPLY[@]}"',
  );
  expect(stdout).toBe('ask auto\n');
});
