import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { sandboxObstacle } from '../../../src/core/sandbox/available.ts';
import { qaConfig } from '../../support/qa.ts';
import { sandbox } from '../../support/sandbox.ts';

// Only for what runs in this process.
vi.mock('../../../src/core/sandbox/platform.ts', () => ({ isMac: () => true }));

test.skipIf(process.platform === 'darwin').each([
  ['confines nothing', 'while [ "$1" != -- ]; do shift; done; shift; exec "$@"', 'let through a write'],
  ['runs nothing', 'true', "can't write its own folder"],
  ['is forbidden by AppArmor', 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1', 'apparmor_parser'],
  ['has no namespaces', 'echo "bwrap: No permissions to create new namespace" >&2; exit 1', 'sudo sysctl -w'],
])('a bubblewrap that %s is not used, and the message says why', async (_, script, words) => {
  const box = sandbox({ files: qaConfig({ checks: { test: 'touch ran' } }) });
  box.write({ [join(box.path, 'bwrap')]: `#!/bin/sh\n${script}\n` });
  const outcome = await box.run(['polaris-qa', '--sandbox', '--only', 'checks']);
  expect(outcome).toMatchObject({ code: 3, stderr: expect.stringContaining(words) });
  expect(box.exists('ran')).toBe(false);
});

test('a Seatbelt that stops writes but not connections is used only where the network is allowed', async () => {
  const box = sandbox({ git: false });
  box.write({
    [join(box.path, 'sandbox-exec')]: '#!/bin/sh\nshift 2; "$@"; rm written\n',
    [join(box.path, 'netstat')]: '#!/bin/sh\n',
  });
  vi.stubEnv('PATH', box.path);
  box.onTestFinished(() => vi.unstubAllEnvs());
  expect(await sandboxObstacle({ hasNetwork: true })).toBeUndefined();
  expect((await sandboxObstacle({ hasNetwork: false })).message).toContain('let through a connection');
});
