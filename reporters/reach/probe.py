"""The first probe in each process runs this, with LOG set."""

import posix
import sys

# Tests replace these.
open_file, write, close = posix.open, posix.write, posix.close
logged = set()
# A process that a test has started.
inherited = posix.environ.get(b"PYTEST_CURRENT_TEST", b"").decode("utf-8", "replace").rpartition(" ")[0]


def probe(number):
    test = getattr(sys.modules.get("polaris_journal"), "current_test", None) or inherited
    if (number, test) in logged:
        return
    logged.add((number, test))
    file, _, name = test.partition("::")
    log = open_file(LOG, posix.O_WRONLY | posix.O_APPEND | posix.O_CREAT, 0o644)
    write(log, ("%d\t%s\t%s\n" % (number, file, name)).encode("utf-8", "replace"))
    close(log)


sys.polaris_probe = probe
