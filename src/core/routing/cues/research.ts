import type { Cues } from './types.ts';

export const research: Cues = {
  openings: `
    research, compare, survey, evaluate, investigate, look up|into|for|around,
    find|search … library|paper|tool|package|alternative|option|example|source|article, find out, which, is|are there,
    what are … options|alternatives|best|current|latest|leading|people, recommend, gather, read up, dig up|into,
    explore, shortlist, check whether|if, has anyone, any good, collect, scout`,
  strong: `
    research, survey, literature, state of art, prior art, pros and cons, alternative to, best practice, landscape,
    papers, arxiv, compare|comparison … library|framework|tool|provider|vendor|option|service|offering,
    which|what … library|framework|tool|package|provider|vendor|database|orm|crate|service … best|should|recommend|support|use|exist|available,
    which|what library|framework|package|provider|vendor|crate|orm,
    best|good|popular|recommended|maintained|leading|mature … library|framework|tool|package|provider|crate|option|orm,
    other companies|teams|projects|people, out there, on market, these days, nowadays, actively|still|well maintained,
    cite, citation, with source|link|reference, case study, shortlist, look up, read up, industry standard|practice,
    current state|status|recommendation|guidance|consensus, what is new, what changed in|between, breaking change,
    known issue|cve|vulnerability, browser support, official docs|documentation|guidance, search web|online|internet`,
  fair: `
    compare, comparison, versus|vs, alternative, options, evaluate, recommend|recommendation, latest, recent,
    current|currently, ecosystem, community, adoption, maturity, mature, popular, pricing, licensing, vendor,
    open source, benchmarks, published, studies, article, blog post, sources, findings, report back, worth,
    candidates, competitor, industry, trend, available, exist, people, consensus, regulation, gdpr, hipaa, compliance,
    cve, advisory, hosted, managed, stack up, production ready, deprecated, rfc, standards, today, third party,
    off shelf`,
  weak: `
    library, framework, tool, provider, license, docs, documentation, cost, support, best, choose, pick, differ,
    investigate, summarize, find, link, year`,
  shapes: /\b(in|for|as of) 20[2-3]\d\b/,
};
