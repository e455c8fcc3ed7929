"""Stops Python at the end of its start-up, where serve.py copies the process for each run.

Python imports this file before it opens the program. Each copy returns from that import, so the
interpreter itself runs the program and ends it, with no frame of ours below. This file is short so
that what start-up has cost can be read before much of ours is compiled.
"""

import os
import sys
import time

try:
    start_up = time.process_time_ns()
    with open("/proc/self/statm", "rb") as statm:
        pages = int(statm.read().split()[1])
    known = set(sys.modules)
    # Importing them from the archive would compile each twice.
    for name in ("shutdown.py", "serve.py"):
        exec(globals()["__loader__"].get_data(name))  # noqa: S102
    globals()["serve"](b"%d %d" % (start_up, pages), known, globals()["Shutdown"])
except BaseException:  # noqa: BLE001 - `site` would report it and go on to run the program.
    os._exit(1)
if __name__ not in sys.modules:
    # The failed import removes it again, and before Python 3.10 it must be there for that.
    sys.modules[__name__] = sys
    # `site` takes this for an installation that has no such module.
    raise ImportError(name=__name__)
