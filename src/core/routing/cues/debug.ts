import type { Cues } from './types.ts';

export const debug: Cues = {
  openings: `
    fix, debug, diagnose, troubleshoot, repair, resolve, hotfix, bisect, reproduce, track|hunt|chase|nail down,
    figure|find|work out why, investigate why, look into why, getting|seeing|hitting,
    why … not|fail|crash|hang|throw|break|still|suddenly|keep|wrong, what is wrong|causing|breaking,
    find … bug|cause|leak|culprit, stop … from, something, bug`,
  strong: `
    debug, bug, buggy, crash, segfault, segmentation fault, core dump, stack trace|overflow, stacktrace, traceback,
    backtrace, root cause, culprit, regressed, deadlock, race condition,
    memory|connection|goroutine|handle|descriptor leak, infinite loop|recursion, off by one|1,
    null|nil pointer|reference|dereference, npe, use after free, double free, out of bounds|range|memory, oom,
    oomkilled, not work|working, stopped|stops|quit working|sending|firing|responding|updating|loading,
    used to work|pass, worked|works|passes|fine … yesterday|before|locally|until|machine, no longer,
    is|are|was|got|seems|still broken|failing|red|wrong, broke, blows up, flaky, intermittent|intermittently,
    misbehave,
    keeps|started|starts failing|crashing|throwing|dying|restarting|timing|dropping|returning|getting|disconnecting,
    what is wrong, goes|going|went wrong, is not defined|function, undefined is not, can not read, unhandled,
    uncaught, panic, heisenbug, failing test|spec|build, test|spec|build|ci … fail`,
  fair: `
    fail, failure, broken, exception, throw, hang, freeze, stuck, die, wrong, incorrect|incorrectly,
    unexpected|unexpectedly, regression, corrupt|corrupted|corruption, garbled, mojibake, leak, nan, undefined,
    sometimes, randomly, occasionally, sporadic|sporadically, silently, suddenly, mysterious|mysteriously, weird,
    strange, odd, glitch, twice, disappear, vanish, times|timing out, even though|when|after|if, although, despite,
    supposed to, should be|return|have, ever since,
    since … upgrade|update|deploy|yesterday|merge|release|last|commit|bump,
    after … upgrade|deploy|merge|bump|migration, users|customers|qa report|complain|say|see|get, is|are|does|will not,
    never fire|return|resolve|finish|get|arrive|call|run|complete|exit, nothing happens, comes|coming back,
    returns|gives|get|shows … null|empty|none|zero|nothing|blank|stale|duplicate, 500|502|503|504|401|403|404, cause,
    repro, reproduce, find|figure|work out why, no idea|clue why, refused, denied, mismatch, exit code|status, off by,
    only on|in|when|happens, double charged|counted, sentry, spins, blank|white page|screen, not found,
    can not log|connect|find|figure`,
  weak: `
    error, fix, issue, problem, production|prod, log, null, nil, stale, missing, lost, duplicate, timeout, slow,
    happen, expected, still, always, reported, warning, anymore, again, drop, spike`,
  shapes:
    /\b[A-Z]\w*(Error|Exception)\b|\bE(CONN[A-Z]+|NOENT|ACCES|ADDRINUSE|PIPE|TIMEDOUT|MFILE)\b|\bSIG(SEGV|ABRT|BUS)\b|\b(TS|E|CS)\d{4}\b|^\s+at \S.*:\d+|\b(error|fatal|panic): /m,
};
