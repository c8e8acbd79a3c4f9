"""Timing a whole process. This needs Linux."""

import subprocess
import sys

from tests.browser.driving import REGRADE
from tests.support import ROOT

# A child starts with its parent's peak memory, so a small process stands between the benchmark and the command.
_STOPWATCH = """
import os, subprocess, sys, time
start = time.perf_counter()
process = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, code, usage = os.wait4(process.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024)
sys.exit(bool(code))
"""


def measured(database, *arguments):
    """Seconds and peak MiB of a command."""
    command = [sys.executable, "-c", _STOPWATCH, *REGRADE, *map(str, arguments), "--db", database]
    return tuple(map(float, subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout.split()))
