import { readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

// As in the build, these files are imported as text.
const textFiles = {
  name: 'text-files',
  enforce: 'pre',
  load: (id) => (id.endsWith('.scm') ? `export default ${JSON.stringify(readFileSync(id, 'utf8'))}` : undefined),
};

export default defineConfig({
  plugins: [textFiles],
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/fixtures/**'],
    globalSetup: 'test/support/build.ts',
    // A generous bound on hangs. No test measures speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { requireAssertions: true },
  },
});
