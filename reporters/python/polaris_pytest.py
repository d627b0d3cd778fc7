"""A pytest plugin. pytest finds it through the entry point beside it, so nothing breaks where it is out of reach."""

import os

import pytest

import polaris_journal

RUNNER = "pytest"


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    # This is before any of the project's code is imported.
    if polaris_journal.is_outermost():
        early_config.pluginmanager.register(Reporter(early_config), "polaris-journal")


class Reporter:
    def __init__(self, config):
        self.config = config
        self.journal = polaris_journal.Journal(RUNNER)
        self.chosen = polaris_journal.chosen_tests(RUNNER)
        self.files = {test["file"] for test in self.chosen or []}
        self.comparison = {}
        self.tests = {}
        self.markers = ["PYTEST_CURRENT_TEST", "PYTEST_VERSION"] if polaris_journal.told("hide-markers") else []
        if self.markers:
            os.environ.pop("PYTEST_VERSION", None)
        self.session = None
        config.add_cleanup(self.finish)

    def file_of(self, nodeid):
        root = getattr(self.config, "rootpath", None) or self.config.rootdir
        return os.path.join(str(root), nodeid.split("::")[0])

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config):
        # These pick tests by what an earlier run left behind, so two runs could not be compared.
        option = config.option
        option.lf = option.stepwise = False
        if any(getattr(option, name, False) for name in ("testmon", "testmon_nocollect", "testmon_forceselect")):
            option.testmon_noselect, option.testmon_forceselect = True, False
        # Workers would not know which tests are chosen.
        if self.chosen is not None and hasattr(option, "numprocesses"):
            option.numprocesses, option.dist, option.tx = 0, "no", []

    def is_passed_over(self, path):
        if self.chosen is None or os.path.basename(path) == "__init__.py":
            return None
        return None if any((file + "/").startswith(path + "/") for file in self.files) else True

    # pytest 7 renamed this hook's argument, and brought version_tuple.
    if hasattr(pytest, "version_tuple"):

        def pytest_ignore_collect(self, collection_path):
            return self.is_passed_over(str(collection_path))

    else:

        def pytest_ignore_collect(self, path):
            return self.is_passed_over(str(path))

    def pytest_sessionstart(self, session):
        self.session = session

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        if self.chosen is not None:
            wanted = {(test["file"], test.get("selector")) for test in self.chosen}
            places = [(self.file_of(item.nodeid), item.nodeid.partition("::")[2]) for item in items]
            # A case that is not there has a random id, so all the cases of its test are run.
            tests = {(file, name.partition("[")[0]) for file, name in wanted - set(places) if name}
            is_wanted = lambda file, name: {(file, name), (file, None)} & wanted or (file, name.partition("[")[0]) in tests
            items[:] = [item for item, place in zip(items, places) if is_wanted(*place)]

    def pytest_collectreport(self, report):
        if report.failed:
            self.journal.write("test", file=self.file_of(report.nodeid), name="", status="failed", **failure_of(report))

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item):
        if not self.markers:
            yield
            return
        # pytest sets its variable inside this hook, just before it calls runtest.
        runtest = item.runtest

        def hidden_runtest():
            for name in self.markers:
                os.environ.pop(name, None)
            try:
                runtest()
            finally:
                os.environ[self.markers[0]] = item.nodeid

        item.runtest = hidden_runtest
        yield

    def pytest_runtest_logstart(self, nodeid):
        polaris_journal.current_test = nodeid
        self.comparison = {}

    def pytest_assertrepr_compare(self, op, left, right):
        self.comparison = {"actual": shown(left), "expected": shown(right)} if op == "==" else {}

    def pytest_runtest_logreport(self, report):
        name = report.nodeid.partition("::")[2] or os.path.basename(report.nodeid)
        line = report.location[1]
        fresh = dict(file=self.file_of(report.nodeid), name=name, selector=name, status="passed", ms=0)
        fresh["line"] = None if line is None else line + 1
        # A plugin that lints each file as a test gives it no line.
        fresh["isInline"] = line is None or line < 0 or report.location[2].startswith("[doctest]") or None
        context = getattr(report, "context", None)
        if context is None:
            test = self.tests.setdefault(report.nodeid, fresh)
        else:
            test = dict(fresh, name="%s [%s]" % (name, subtest_label(context)))
        test["ms"] += report.duration * 1000
        if report.failed and test["status"] != "failed":
            test.update(failure_of(report), status="failed", **self.comparison)
        elif report.skipped and test["status"] == "passed":
            test["status"] = "skipped"
        if context is not None or report.when == "teardown":
            self.journal.write("test", **test)

    def finish(self):
        is_run = self.session and not self.config.getoption("collectonly", False)
        self.journal.end(max(0, self.session.testscollected - len(self.tests)) if is_run else 0)


def subtest_label(context):
    values = ["%s=%s" % (key, value) for key, value in sorted(context.kwargs.items())]
    return ", ".join(([str(context.msg)] if context.msg else []) + values)


def failure_of(report):
    crash = getattr(report.longrepr, "reprcrash", None)
    trace = report.longreprtext
    last = [line[1:].strip() for line in trace.splitlines() if line.startswith("E  ")]
    message = crash.message if crash else "\n".join(last) or trace
    return {"message": message, "trace": trace + ("\n%s:%s" % (crash.path, crash.lineno) if crash else "")}


def shown(value):
    try:
        return repr(value)[:1000]
    except Exception:  # A test's object may have any __repr__.
        return None
