import type { Cues } from './types.ts';

export const refactor: Cues = {
  openings: `
    refactor, extract, rename, split, simplify, restructure, reorganize, consolidate, merge, combine, inline, move,
    pull, break, untangle, decouple, tidy, clean, dedupe|deduplicate, replace, convert, rewrite, collapse, flatten,
    unify, modernize, factor, hoist, separate, swap, encapsulate, get rid, eliminate, fold, lift, migrate, streamline,
    standardize, carve, isolate`,
  strong: `
    refactor, restructure, reorganize, untangle, detangle, decouple, deduplicate, dedupe, duplication,
    duplicated|repeated|duplicate … code|logic|block|function|helper, copy paste|pasted|pasta, dry up|out, dead code,
    code smell, spaghetti, god class|object|function|file|module|component, technical|tech debt,
    extract|pull|factor|move|hoist|lift … function|method|helper|class|module|hook|constant|interface|mixin|util,
    pull|factor|split|break … out|apart, split|break … into|up, into own|smaller|separate|shared|reusable|single,
    its|their own file|module|class|function|package|component, same behavior|behaviour,
    behavior|behaviour … same|identical|unchanged|preserving|intact|change,
    keep|preserve … behavior|behaviour|semantics,
    more|less readable|maintainable|idiomatic|testable|nested|repetitive, easier to read|follow|maintain|test,
    hard to read|follow|maintain, readability, maintainability, magic number|string|constant, early return,
    guard clause, cyclomatic, clean|tidy … up, cleanup, unused import|variable|code|function|export|parameter,
    nested if|conditional|callback|ternary, callback hell, single responsibility, to|with async await,
    circular import|dependency`,
  fair: `
    rename, simplify, extract, consolidate, modernize, inline, tidy, messy, mess, tangled, bloated, unwieldy,
    convoluted, unreadable, ugly, clunky, verbose, repetitive, repeated, duplicated, identical, idiomatic, cleaner,
    too long|big|large|many|much, lines long, call site, callers, nesting, dependency injection, polymorphism,
    inheritance, composition, class component, if else, switch statement, naming, consistent|consistently, one place,
    all over, scattered, everywhere, grown, shared helper|function|module|base|util, base class,
    global variable|state, functional change, public api|interface, parameter object, comprehension, dataclass,
    copies, leftover`,
  weak: `
    legacy, old, helper, lines, unused, huge, giant, massive, module, class, method, shared, common, reuse, callback,
    across, throughout, same, constant, signature, split, move`,
  shapes:
    /\b(without (chang|alter|affect|touch)\w* (\w+ ){0,3}(behaviou?r|what it does|output|functionality|results?)|no (functional|behaviou?r(al)?|logic) changes?|(don't|do not) (change|alter) (\w+ ){0,2}(behaviou?r|what it does))/i,
};
