import type { Cues } from './types.ts';

export const explain: Cues = {
  openings: `
    explain, describe, summarize, clarify, walk|talk|take|step through, tell … what|how|why|about|where,
    what does|do|is|are|happens|exactly, how does|is|are|do … this|these|it|we|they, how does|is|are,
    why does|do|is|are|did|would, where does|do|is|are, when does|is, who calls, understand, trace, break down, eli5,
    teach, give … overview|tour|rundown|summary|walkthrough, i do not understand|get|follow, remind, what,
    is this|it|that, does this|it`,
  strong: `
    explain, explanation, walk|talk through, walkthrough, eli5, plain english|language|words|terms, layman,
    line by line, what does|do … do|mean|return|represent, what … is|are doing|for,
    how does|do … work|flow|interact|relate|fit, how … works, what is … purpose|point|role|meaning|idea, purpose of,
    not understand|follow, help … understand, trying to understand, make sense of, wrap … head, confused|confusing,
    new to|here, under hood, mental model, like i … five|5|junior|new|beginner, what happens when|if|between|after,
    what is going on, difference between, rundown, tour, reasoning|rationale|intuition behind, in … terms`,
  fair: `
    understand, overview, summary, summarize, describe, meaning, mean, curious, unfamiliar, onboarding, joined,
    inherited,
    this code|function|regex|line|snippet|file|class|query|macro|module|repo|codebase|syntax|decorator|method|block,
    step by step, responsible for, lifecycle, gist, tldr, intuition, newcomer, beginner, reading,
    actually do|does|work, lost me, concept, what … does`,
  weak: `
    why, how, what, here, flow, codebase, actually, exactly, work`,
};
