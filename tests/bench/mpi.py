"""MPI workloads with an item of --shmcheck, and with `off`."""

import os
import statistics
import time
from functools import partial

from cluster import Cluster
from table import interleave, print_table, summary

CORES = len(os.sched_getaffinity(0))
IDLE_SECONDS = 10


def figures(cluster, flags, workload):
    output = cluster.run(f"srun --mpi=pmix --mem=6G {flags} collectives {workload}")[1]
    cluster.wait_idle()
    found = {}
    for line in output.splitlines():
        name, value = line.split()
        found.setdefault(name, []).append(float(value))
    return {name: statistics.median(values) for name, values in found.items()}


def after_idling(*arguments):
    time.sleep(IDLE_SECONDS)
    return figures(*arguments)


def compare_huge_pages(cluster):
    samples = interleave(5, {
        "`off`": partial(after_idling, cluster, "-n2 --shmcheck=off", "window 2048"),
        "`huge`": partial(after_idling, cluster, "-n2 --shmcheck=huge", "window 2048"),
        "anonymous huge pages": partial(after_idling, cluster, "-n2 --shmcheck=off", "anonymous 2048")})
    rows = []
    for title, name in [("warm", "warm-seconds"), (f"first, after {IDLE_SECONDS} s idle", "first-seconds")]:
        columns = [[sample[name] for sample in variant] for variant in samples.values()]
        off, huge, limit = map(statistics.median, columns)
        rows.append([title, *(summary(column, 1000) for column in columns),
                     f"{off / huge:.1f}×", f"{huge / limit:.2f}×"])
    print_table(["Make, fill and free 2 GiB, ms", *samples, "Gain", "Of the limit"], rows)


def main():
    # /dev/shm is large enough for a stock node to run these.
    with Cluster(NODES="n1:8192:4096", NODE_SHAPE=f"CPUs={CORES} RealMemory=16000") as cluster:
        compare_huge_pages(cluster)
        rows = []

        def measure(flags, item, workload, rounds, titles):
            samples = interleave(rounds, {
                "off": partial(figures, cluster, f"{flags} --shmcheck=off", workload),
                "on": partial(figures, cluster, f"{flags} {item}", workload)})
            for name, (title, scale) in titles.items():
                off, on = ([sample[name] for sample in samples[side]] for side in ("off", "on"))
                ratio = statistics.median(off) / statistics.median(on)
                rows.append([title, summary(off, scale), summary(on, scale), f"{ratio:.2f}×"])

        measure(f"-O -n{2 * CORES}", "", "allreduce 300", 7, {
            "microseconds": (f"allreduce, {2 * CORES} ranks on {CORES} cores, µs", 1)})
        measure(f"-n{CORES}", "", "allreduce 500000", 15, {
            "microseconds": (f"allreduce, {CORES} ranks on {CORES} cores, µs", 1)})
        measure("-n2", "--shmcheck=sync", "reduce 600000", 9, {
            "peak-mib": ("`sync`: a skewed reduce loop's peak, MiB", 1),
            "seconds": ("`sync`: its time, s", 1)})
        print_table(["MPI", "`off`", "shmcheck", "Gain"], rows)
