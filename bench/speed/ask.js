import { compare, time } from './timing.js';

export function ask(lab) {
  const agent = lab.configure();
  const folder = lab.project(undefined, { 'README.md': 'A project.\n' });
  const timed = (command) => () => time(() => lab.run(command, folder));
  const { polaris, acpx } = compare(lab, 'A turn with an agent that answers at once', 15, {
    polaris: timed(['polaris-ask', 'scripted', 'Hello']),
    ...(lab.has('acpx') && { acpx: timed(['acpx', '--agent', agent, 'exec', 'Hello']) }),
  });
  if (acpx) console.log(`  ${(polaris / acpx).toFixed(2)} of acpx's time`);
}
