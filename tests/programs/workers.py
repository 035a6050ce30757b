"""Worker processes that each fill a file in /dev/shm, as a data loader's do.

workers.py COUNT MIB SECONDS. It prints "ok" once all are full, and exits 0 even if a worker is killed.
"""

import multiprocessing
import sys
import time
from multiprocessing import shared_memory

count, mib, seconds = map(int, sys.argv[1:])


def work(block, full):
    for start in range(0, mib << 20, 1 << 20):
        block.buf[start:start + (1 << 20)] = b"x" * (1 << 20)
    full.release()
    time.sleep(seconds)


context = multiprocessing.get_context("fork")
full = context.Semaphore(0)
blocks = [shared_memory.SharedMemory(create=True, size=mib << 20) for _ in range(count)]
workers = [context.Process(target=work, args=(block, full)) for block in blocks]
for worker in workers:
    worker.start()
if all(full.acquire(timeout=3) for _ in workers):
    print("ok", flush=True)
for worker in workers:
    worker.join()
for block in blocks:
    block.unlink()
