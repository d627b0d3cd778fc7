import json
import os
import time

FOLDER = os.path.dirname(os.path.abspath(__file__))
HOME = os.path.dirname(FOLDER)
# Set once a runner has started. What its tests start, in this process or another, is not the project's test run.
INSIDE = "POLARIS_INSIDE_RUNNER"
# The running test as `file::selector`, for the probes in reach/.
current_test = None


def is_outermost():
    return os.environ.get(INSIDE) != HOME


def new_path(runner):
    return os.path.join(HOME, "results", "%s-%d-%d.jsonl" % (runner, time.monotonic() * 1e9, os.getpid()))


class Journal:
    def __init__(self, runner):
        self.file = open(new_path(runner), "a", encoding="utf-8")
        self.pid = os.getpid()
        os.environ[INSIDE] = HOME
        self.write("start")

    def write(self, event, **fields):
        if os.getpid() != self.pid:
            return
        known = {key: value for key, value in fields.items() if value is not None}
        self.file.write(json.dumps(dict(known, event=event)) + "\n")
        self.file.flush()

    def end(self, unfinished=0):
        self.write("end", unfinished=unfinished)
        self.file.close()
        os.environ.pop(INSIDE, None)


def told(name):
    """What Polaris has asked of this run under that name, or None."""
    path = os.path.join(HOME, name + ".json")
    if not os.path.exists(path):
        return None
    with open(path, encoding="utf-8") as file:
        return json.load(file)


def chosen_tests(runner):
    """The tests to run alone, or None if all are to run."""
    tests = told("only")
    return None if tests is None else [test for test in tests if test["runner"] == runner]
