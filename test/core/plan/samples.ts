import fc from 'fast-check';

export const CLEAN = `# Polaris Plan

## Phase 1: Schema [APPROVED]
- [x] Create the user model

## Phase 2: Auth flow [IN_PROGRESS]
- [ ] Token endpoint (IN_PROGRESS)
  - check: \`npm test -- token\`
- [ ] Rotate tokens

## Phase 3: Dashboard [PENDING]
- [ ] Login component
`;

export const SPELLINGS = {
  CRLF: CLEAN.replaceAll('\n', '\r\n'),
  'old Mac line ends': CLEAN.replaceAll('\n', '\r'),
  'a BOM before the first phase': `\uFEFF${CLEAN.slice(CLEAN.indexOf('##'))}`,
  'no last newline': CLEAN.trimEnd(),
  'trailing spaces': CLEAN.replaceAll('\n', '  \n'),
  'blank lines': CLEAN.replaceAll('\n', '\n\n'),
  stars: CLEAN.replaceAll('- ', '* ').replace('-* token', '-- token'),
  'round bullets': CLEAN.replace(/^( *)- /gm, '$1• '),
  'no space before the box': CLEAN.replaceAll('- [', '-['),
  'numbered lists': CLEAN.replace(/^- /gm, '1. '),
  'a list without boxes': CLEAN.replace(/^- \[ \] /gm, '1) '),
  'an indented list': CLEAN.replace(/^( *-)/gm, '    $1'),
  tabs: CLEAN.replace('  - check', '\t- check'),
  '[X] and []': CLEAN.replace('[x]', '[X]').replaceAll('[ ]', '[]'),
  'other case': CLEAN.replaceAll('Phase', 'PHASE')
    .replace('APPROVED', 'approved')
    .replaceAll('IN_PROGRESS', 'In progress')
    .replace('check', 'Check'),
  'remarks after the status': CLEAN.replace('[APPROVED]', '[APPROVED] ✅').replace(
    '[IN_PROGRESS]',
    '[IN_PROGRESS] (since Monday)',
  ),
  'a missing status': CLEAN.replace(' [PENDING]', ''),
  'other heading levels and dashes': CLEAN.replace(/^## (Phase \d):/gm, '### $1 —'),
  'closed headings': CLEAN.replace(/^(## .*)/gm, '$1 ##'),
  'bold headings': CLEAN.replace(/^## (.*)/gm, '**$1**'),
  'underlined headings': CLEAN.replace(/^## (.*)/gm, '$1\n-------'),
  'a check without backticks': CLEAN.replaceAll('`', ''),
  'front matter and prose': `---\ntitle: x\n---\n${CLEAN.replace('[PENDING]\n', '[PENDING]\nPhase 2 comes first.\n\n### Parts\n')}`,
  'a plan quoted in a fence': `${CLEAN}\n\`\`\`md\n## Phase 9: No\n- [ ] Not a task\n\`\`\`\n`,
  'a task in a comment': `${CLEAN}\n<!--\n- [ ] Not a task\n-->\n`,
};

const PIECES = [
  '\n|\n|\n|\r\n| |  |\t|#|**|`|```|<!--|-->|---|é|word|$&|[1]|[ ]|[x]|1. |- ',
  '\n## Phase 1: A|\n## Phase 2|\n### Part|\nPhase 3: B| [APPROVED]| (pending)| (IN_PROGRESS)',
  '\n- [ ] open|\n* [X] done|\n2. plain|\n  - check: `true`|\n  - detail',
].flatMap((group) => group.split('|'));

export const anyText = fc
  .array(fc.constantFrom(...PIECES), { size: 'medium', maxLength: 25 })
  .map((pieces) => pieces.join(''));
