import type { Cues } from './types.ts';

export const general: Cues = {
  openings: `
    bump, upgrade, enable, disable, allow, support, document, translate, send, thanks|thank, hello, proofread, reword,
    increase, expose, store, save, wire|hook up, integrate, let … user|admin|customer, raise, lower, log, cache,
    validate, retry, rate limit, parse, notify, continue, go ahead, review … pr|diff|change|code, yes, email, track,
    record, accept, require, hook … up, expire, import … from, return … when|if|instead, turn on|off, block, restrict,
    encrypt, hash, sanitize, schedule … email|job|report, charge, sync … from|with|to, fetch,
    implement … feature|endpoint|login|flow|todo|support|api,
    add … endpoint|field|column|option|flag|support|route|feature|setting|parameter|way|ability`,
  decisive: `
    fix … typo|spelling|grammar|wording, commit message, write|update … readme|changelog|docs|documentation`,
  strong: `
    readme, changelog, release notes, typo, spelling, grammar, proofread, reword, wording, pr|request description,
    docstring, jsdoc, doc comment, copyright, license header|file, version number,
    translate|translation … spanish|french|german|japanese|chinese|english|portuguese|italian, contributing,
    code of conduct, blog post about|announcing, announcement, standup, meeting,
    add … flag|option|field|endpoint|parameter|setting|column|support, be able to, configurable,
    add … filter|index|route|logging|pagination|validation|login|auth|role|permission, soft delete,
    let|allow user|users|admin|admins|customer|customers, when … signs|registers|pays|cancels,
    bump … version|dependency|dependencies|to, type hints|annotations, two factor,
    sendgrid|twilio|mailchimp|posthog|segment|salesforce|hubspot|paypal, new feature|endpoint|field|column,
    ability to, add comments|docs|documentation, update|upgrade … dependencies|deps|packages|version,
    create|add|implement … endpoint`,
  fair: `
    endpoint, webhook, dependency, translation, locale, i18n, comments, ticket, slack, export, logging, pagination,
    upgrade, admin|admins, signup|sign up, password, oauth|sso, stripe, billing, coupon, subscription, invoice, roles,
    audit, s3, filter, expiry, limit, invite, after … days, api key|keys, permission|permissions … user|role,
    analytics, digest, reminder, payment|payments, refund, checkout flow, session, migration … add|column,
    feature flag`,
  weak: `
    docs, documentation, feature, field, config, setting, version, default, api, csv, release, message, add, update,
    change, remove, users, customer, order, account, upload, db, job, email, notification, bump`,
  files: /\.(md|rst|txt|po)$/,
};
