"""Reports what unittest's text runner runs. Django's runner is built on it."""

import inspect
import os
import sys
import time
import traceback

import polaris_journal

RUNNER = "unittest"


def install(unittest):
    run = unittest.TextTestRunner.run

    def reported_run(self, suite):
        if not polaris_journal.is_outermost():
            return run(self, suite)
        chosen = polaris_journal.chosen_tests(RUNNER)
        if chosen is not None and all(test.get("selector") for test in chosen):
            keep_only(suite, {test["selector"] for test in chosen})
        journal = polaris_journal.Journal(RUNNER)
        planned = suite.countTestCases()
        make_result = self._makeResult
        self._makeResult = lambda: listen(make_result(), journal)
        result = run(self, suite)
        journal.end(max(0, planned - result.testsRun) if result.shouldStop else 0)
        return result

    unittest.TextTestRunner.run = reported_run
    unittest.TestLoader._match_path = only_chosen(unittest.TestLoader._match_path)
    for name in ("discover", "loadTestsFromNames"):
        setattr(unittest.TestLoader, name, watched(getattr(unittest.TestLoader, name)))


def watched(load):
    """If the process exits while tests are being imported, an empty journal is left to show it."""

    def call(*args, **kwargs):
        if not polaris_journal.is_outermost():
            return load(*args, **kwargs)
        path = polaris_journal.new_path(RUNNER)
        open(path, "w").close()
        suite = load(*args, **kwargs)
        os.remove(path)
        return suite

    return call


def keep_only(suite, ids):
    if not hasattr(suite, "_tests"):
        return
    suite._tests = [test for test in suite._tests if hasattr(test, "_tests") or is_among(test, ids)]
    for test in suite._tests:
        keep_only(test, ids)


def is_among(test, ids):
    # This stands in for all the tests of a module that could not be imported.
    if type(test).__name__ == "_FailedTest":
        return any(".%s." % test._testMethodName in "." + each for each in ids)
    return test.id() in ids


def only_chosen(match):
    """Discovery imports each file that matches."""

    def call(loader, name, path, pattern):
        chosen = polaris_journal.chosen_tests(RUNNER) if polaris_journal.is_outermost() else None
        is_wanted = chosen is None or any(test["file"] == path or not test.get("selector") for test in chosen)
        return is_wanted and match(loader, name, path, pattern)

    return call


def listen(result, journal):
    started = [time.monotonic()]

    def record(test, status, error=None, subtest=None):
        fields = dict(identify(test), status=status, ms=(time.monotonic() - started[0]) * 1000)
        if subtest is not None:
            fields["name"] += subtest.id()[len(test.id()) :]
        if error:
            fields["message"] = "".join(traceback.format_exception_only(error[0], error[1])).strip()
            fields["trace"] = "".join(traceback.format_exception(*error))
        journal.write("test", **fields)

    def start(test):
        started[0] = time.monotonic()
        polaris_journal.current_test = "::" + test.id()

    listeners = {
        "startTest": start,
        "stopTest": lambda test: setattr(polaris_journal, "current_test", None),
        "addSuccess": lambda test: record(test, "passed"),
        "addSkip": lambda test, reason: record(test, "skipped"),
        "addExpectedFailure": lambda test, err: record(test, "skipped"),
        "addUnexpectedSuccess": lambda test: record(test, "failed"),
        "addFailure": lambda test, err: record(test, "failed", err),
        "addError": lambda test, err: record(test, "failed", err),
        "addSubTest": lambda test, subtest, err: record(test, "failed" if err else "passed", err, subtest),
    }
    for name, listener in listeners.items():
        setattr(result, name, both(listener, getattr(result, name)))
    return result


def both(first, second):
    def call(*args):
        first(*args)
        return second(*args)

    return call


def identify(test):
    kind = type(test)
    if kind.__name__ == "_FailedTest":
        return {"file": os.path.abspath(test._testMethodName.replace(".", "/") + ".py"), "name": ""}
    # A doctest, or the stand-in for a class whose set-up failed.
    if kind.__module__.split(".")[0] in ("unittest", "doctest"):
        return {"name": test.id()}
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    code = getattr(inspect.unwrap(getattr(kind, test._testMethodName, None)), "__code__", None)
    return {
        "file": file and os.path.abspath(file),
        "name": "%s.%s" % (kind.__qualname__, test._testMethodName),
        "selector": test.id(),
        "line": code.co_firstlineno if code and code.co_filename == file else None,
    }
