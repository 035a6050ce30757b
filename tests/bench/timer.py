"""Runs inside a cluster: times each command that arrives as a JSON line, and answers in kind."""

import json
import signal
import subprocess
import sys
import time

for line in sys.stdin:
    signal.alarm(120)  # the timeout of subprocess would poll, and blur the time
    start = time.perf_counter()
    done = subprocess.run(json.loads(line), stdin=subprocess.DEVNULL, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    signal.alarm(0)
    print(json.dumps([seconds, done.returncode, done.stdout, done.stderr]), flush=True)
