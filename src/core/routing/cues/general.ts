import type { Cues } from './types.ts';

export const general: Cues = {
  openings: `
    add, update, bump, upgrade, change, remove, delete, enable, disable, allow, support, document, translate, draft,
    send, thanks|thank, hello, proofread, reword, increase, set, expose, review, store, save, include, wire|hook up,
    integrate`,
  strong: `
    readme, changelog, release notes, typo, spelling, grammar, proofread, reword, wording, commit message,
    pr|request description, docstring, jsdoc, doc comment, copyright, license header|file, bump, version number,
    translate|translation … spanish|french|german|japanese|chinese|english|portuguese|italian, contributing,
    code of conduct, blog post about|announcing, announcement, standup, meeting, feature flag,
    add … flag|option|field|endpoint|parameter|setting|column|support`,
  fair: `
    email, endpoint, webhook, dependency, translation, locale, i18n, comments, ticket, slack, export, notification,
    logging, pagination, upgrade`,
  weak: `
    docs, documentation, feature, field, config, setting, version, default, api, csv, release, message`,
  files: /\.(md|rst|txt|po)$/,
};
