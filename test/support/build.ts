import { execFileSync } from 'node:child_process';

/** The tests run the bundled commands, so they start from a fresh build. */
export default function setup() {
  execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
}
