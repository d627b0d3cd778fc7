import { enabledAgents } from '../../agents/registry.ts';
import { gitFolder } from '../../git/folder.ts';
import { resolveCommit } from '../../git/git.ts';
import { commitTree } from '../../git/trees.ts';
import type { Demands, Gate } from '../../loop/gate/rulings.ts';
import { receiptLines } from '../../qa/evidence/receipt.ts';
import type { ExamStep } from '../../qa/exam/exam.ts';
import { explainFailure } from '../../qa/feedback.ts';
import { runGate } from '../../qa/gate.ts';
import { type GateOptions, prepareGate } from '../../qa/prepare.ts';
import { describeFinding, describeSteps, type GateReport } from '../../qa/report.ts';
import type { GateRequest } from '../../qa/request.ts';
import type { GateSettings } from '../../qa/settings.ts';
import { oneLine } from '../../text/printable.ts';
import type { ToolContext } from '../tool.ts';
import { assertDepthLeft } from './depth.ts';

const MAX_WARNINGS = 10;

/** Runs the gate that polaris-qa and the loop run. A review that is among the stages is never skipped for want of an agent. */
function gate(
  { context, grants, caller, signal, onEvent }: ToolContext,
  demands: Omit<GateRequest, 'signal'>,
): Promise<GateReport> {
  const { stages, settings, extraChecks = [], authors = [] } = demands;
  if (stages.includes('review') || demands.examStep) assertDepthLeft(grants);
  // The calling agent is an author too. Clients call themselves claude-code, codex-mcp-client and so on.
  const own = enabledAgents(context.config).filter(({ name, preset }) => caller.toLowerCase().includes(preset ?? name));
  return runGate(context, {
    ...demands,
    extraChecks: [...new Set(extraChecks)].filter((extra) => !settings.checks.some(({ command }) => command === extra)),
    authors: [...authors, ...own.map(({ name }) => name)],
    policy: grants.policy,
    timeoutMs: grants.timeoutMs,
    signal,
    onEvent,
  });
}

export async function runQa(
  call: ToolContext,
  options: Pick<GateOptions, 'only' | 'base'> & { task?: string },
): Promise<string> {
  const { context, onEvent } = call;
  const prepared = await prepareGate(context, {
    base: options.base,
    prove: gitFolder(context.root) !== undefined && (!options.only || options.only.includes('checks')),
    only: options.only ?? (gitFolder(context.root) ? ['checks', 'guard'] : ['checks']),
    warn: (message) => onEvent({ type: 'warning', message }),
  });
  return describeReport(await gate(call, { ...prepared, reviewIsOptional: false, task: options.task }));
}

/** Examines the files of the caller's own checkout. */
export function gateFor(call: ToolContext, settings: GateSettings, authors?: readonly string[]): Gate {
  const judge = ({ allow, ...demands }: Demands, examStep?: ExamStep) =>
    gate(call, { ...demands, examStep, authors, settings: { ...settings, allow: [...settings.allow, ...allow] } });
  return { check: judge, examine: judge, review: judge };
}

/** A snapshot as the commit that the gate needs. */
export async function baseAt(root: string, tree: string): Promise<string> {
  return commitTree(root, tree, await resolveCommit(root, 'HEAD'));
}

/** The verdict, a line for each step, and what explains a failure. */
export function describeReport(report: GateReport): string {
  const { verdict, findings, gaps, evidence } = report;
  const warnings = findings.filter(({ severity }) => severity === 'warning').slice(0, MAX_WARNINGS);
  const outcomes = describeSteps(report).map((step) => step.join(': '));
  const receipt = evidence && verdict === 'PASS' ? receiptLines(evidence) : [];
  const steps = [
    ...outcomes,
    ...receipt.filter((line) => !outcomes.some((outcome) => outcome.endsWith(line))),
    ...gaps.map(({ message }) => `not seen: ${message}`),
    ...warnings.map((finding) => `warning: ${describeFinding(finding)} (${finding.rule})`),
  ];
  const summary = [`Verdict: ${verdict}`, ...steps.map((step) => `- ${oneLine(step, 400)}`)].join('\n');
  return verdict === 'PASS' ? summary : `${summary}\n\n${explainFailure(report)}`;
}
