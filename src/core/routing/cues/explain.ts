import type { Cues } from './types.ts';

export const explain: Cues = {
  openings: `
    explain, describe, summarize, clarify, walk|talk|take|step through, tell … what|how|why|about|where,
    what does|do|is|are|happens|exactly, how does|is|are|do … this|these|it|we|they, how does|is|are,
    why does|do|is|are|did|would, where does|do|is|are, when does|is, who calls, understand, trace, break down, eli5,
    teach, give … overview|tour|rundown|summary|walkthrough, i do not understand|get|follow, remind, is this|it|that,
    does this|it, go over, how come, when would|should|do i,
    which function|file|class|module|method|part|line|code|service|component, where, why, what is happening|going,
    i do not get, is … safe|same|necessary|needed, tldr, show … how|where, how … works, can … be null,
    what would happen, is|are|does, who sets|calls|uses|owns|reads|writes|creates|sends|handles|triggers, interpret,
    decode, decipher, define, meaning, difference, overview, how … different|differ, what kind|sort, read … tell,
    why do|did|would we|they|someone|you, can … happen, what exactly, in what, what is … this|these|that|here,
    what is meant, run through, unpack this, help … read, what role, where do|does … get|come`,
  decisive: `
    explain, eli5, what does|do … do|mean|return|represent|guarantee, how does|do … work|flow|interact|relate|fit,
    help … understand, plain english|language|words|terms, in … terms,
    walk … through … code|file|function|what|how|this, line by line, tell … what … does|do|means|is doing,
    difference between, heads or tails, meant by, what is|are this|that|it|these … doing, what is going on`,
  strong: `
    explanation, walk|talk through, walkthrough, layman, what does|do … do|mean|return|represent,
    what … is|are doing|for, how … works, what is … purpose|point|role|meaning|idea, purpose of,
    not understand|follow, trying to understand, make sense of, wrap … head, confused|confusing, new to|here,
    under hood, mental model, like i … five|5|junior|new|beginner, what happens when|if|between|after, rundown, tour,
    reasoning|rationale|intuition behind, not get why|how|what, point of, idea behind, tldr, curious, simply,
    in words, laid out, go over, in this app|repo|codebase|project|code, in code, what is this|that,
    when|why … use … over|instead, how come, why … here, just joined, stand for, supposed to do,
    what it|this|that does|means, how do|does … communicate|talk|know|get|decide|handle|find|connect|differ,
    how is|are … built|used|registered|stored|computed|calculated|handled|passed|loaded|implemented|generated|wired|structured|organized|called,
    where is|are|does … defined|set|come|coming|used|called|live|happen, used for, telling, significant,
    before or after, never seen|used, not familiar, lost here, learning, analogy, conceptually, demystify,
    what … mean, gist, responsible for, step by step, summary of,
    summarize … diff|file|code|module|pr|commit|class|function|changes, reason for|behind, intent, order … matter,
    what is|are this|that|these|those … for, something i can follow, into english, deal with … in`,
  fair: `
    understand, overview, summary, summarize, describe, meaning, mean, unfamiliar, onboarding, joined, inherited,
    lifecycle, intuition, newcomer, beginner, actually do|does|work, lost me, concept, what … does,
    this regex|line|snippet|query|macro|repo|codebase|syntax|decorator|block, decides, ends up, lines, keyword,
    operator, syntax, here, matter, exactly, semantics, annotation, notation`,
  weak: `
    why, how, what, flow, codebase, actually, work, this code|function|file|class|module|method, reading, vs`,
};
