import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { VERSION } from '../../installation.ts';
import type { Status } from '../status.ts';
import { describeDrift } from '../status-words.ts';
import type { Transcript } from '../transcripts.ts';
import { findingsSection } from './findings.ts';
import { html, Markup } from './markup.ts';
import { overview } from './overview.ts';
import styles from './page.css';
import { moment, remark, section } from './parts.ts';
import { type Diffs, planSection } from './plan.ts';
import { timelineSection } from './timeline.ts';
import { usageSection } from './usage.ts';

/** The page runs nothing and loads nothing, even if some text were to escape its quoting. */
const POLICY = `default-src 'none'; style-src 'sha256-${createHash('sha256').update(styles).digest('base64')}'; base-uri 'none'; form-action 'none'`;

/** One HTML file that needs no other. Without `transcriptOf` it holds no transcripts. */
export function renderPage(
  status: Status,
  transcriptOf?: (path: string) => Transcript | undefined,
  diffs: Diffs = new Map(),
): string {
  const { root, at, loop, qaRuns, usage, drift } = status;
  const sections = {
    Plan: planSection(status, diffs),
    Timeline: timelineSection(loop, at, transcriptOf),
    Usage: usageSection(usage, loop),
    Findings: findingsSection(qaRuns),
    Notes: notesSection(status),
  };
  const links = Object.keys(sections).map((title) => html`<a href="#${title.toLowerCase()}">${title}</a>`);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Markup(POLICY)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${basename(root)}${loop && `: ${loop.condition}`} · Polaris</title>
<style>${new Markup(styles)}</style>
</head>
<body>
<header>${overview(status)}<nav aria-label="Sections">${links}</nav></header>
<main>
${Object.entries(sections).map(([title, content]) => section(title, content))}</main>
<footer>${drift && `Index: ${describeDrift(drift)}. `}Written by Polaris ${VERSION} on ${moment(at)}.</footer>
</body>
</html>
`.source;
}

function notesSection({ notes }: Status): Markup {
  if (notes.length === 0) return remark('There are no notes.');
  const items = notes.map(
    ({ at, author, text }) => html`<li><p>${text}</p><p class="remark">${author}, ${moment(at)}</p></li>`,
  );
  return html`<ul class="card rows">${items}</ul>`;
}
