import { stringify } from 'yaml';

/** The files of a project whose config holds these `qa` settings. */
export const qaConfig = (qa) => ({ '.polaris/config.yaml': stringify({ qa }) });

/** Runs polaris-qa for its JSON report, to which the exit code and stderr are added. */
export async function runQa(box, args = [], options = {}) {
  const { code, stdout, stderr } = await box.run(['polaris-qa', '--json', ...args], options);
  if (!stdout) throw new Error(`polaris-qa gave no report, and exit code ${code}: ${stderr}`);
  return { ...JSON.parse(stdout), code, stderr };
}
