"""Runs the named parts of the benchmark, or all of them."""

import importlib
import sys

sys.dont_write_bytecode = True
for part in sys.argv[1:] or ["placement", "launch", "own_time", "mpi", "sampler", "command"]:
    importlib.import_module(part).main()
