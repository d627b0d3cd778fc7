import { VERSION } from '../../installation.ts';
import { GUARD_RULES } from '../guard/rules.ts';
import type { GateReport } from '../report.ts';
import { problemsOf } from './problems.ts';

const RULES: Record<string, { description: string }> = {
  ...GUARD_RULES,
  'check-failed': { description: "One of the project's checks did not pass." },
  'test-passes-at-base': { description: 'A new test passes without the change.' },
  'test-flaky': { description: 'A test failed, and then passed with the same code.' },
  evidence: { description: 'Running the code does not show that the change is right.' },
  unreached: { description: 'No test runs this changed code.' },
  review: { description: 'The reviewer found a defect.' },
};

/** SARIF 2.1.0. */
export function asSarif(report: GateReport): string {
  // GitHub ignores a result's suppressions, and would raise an alert for a finding that was allowed.
  const problems = problemsOf(report).filter(({ allowed }) => !allowed);
  const ids = [...new Set(problems.map(({ rule }) => rule))];
  const rules = ids.map((id) => ({ id, shortDescription: { text: RULES[id]?.description ?? id } }));
  const results = problems.map(({ rule, severity, path, line, message }) => ({
    ruleId: rule,
    ruleIndex: ids.indexOf(rule),
    level: severity,
    message: { text: message },
    // GitHub refuses a result without a location, so one that has no file is placed at the top folder.
    locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(path || '.') }, region: { startLine: line } } }],
  }));
  const run = {
    tool: { driver: { name: 'polaris-qa', version: VERSION, rules } },
    results,
    properties: {
      verdict: report.verdict,
      allowed: report.findings.filter(({ allowed }) => allowed),
      gaps: report.gaps,
      evidence: report.evidence,
    },
  };
  return JSON.stringify(
    { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] },
    null,
    2,
  );
}

function uriOf(path: string): string {
  // Going through UTF-8 replaces a lone surrogate, which could not be encoded.
  return Buffer.from(path).toString().split('/').map(encodeURIComponent).join('/');
}
