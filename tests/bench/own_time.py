"""The time that slurmstepd and the tasks spend inside the plugin, and the memory that it adds."""

import statistics
from collections import Counter
from functools import partial

from cluster import Cluster, eventually
from table import interleave, print_table, summary

SHAPE = "Sockets=2 CoresPerSocket=96 ThreadsPerCore=2 RealMemory=64000"
SHARED = "PartitionName=shared Nodes=ALL Default=YES OverSubscribe=FORCE:8"
FIRST, LAST = "optional /mnt/bin/stopwatch-first.so", "optional /mnt/bin/stopwatch-last.so"
PLUGIN = "optional /mnt/bin/shmcheck.so"


def timed_cluster(*plugins):
    return Cluster(NODE_SHAPE=SHAPE, SLURM_EXTRA=SHARED, PLUGSTACK="\n".join([FIRST, *plugins, LAST]))


def seconds_by_task(cluster, command):
    """Hooks that run once a step count towards task 0."""
    laps = cluster.directory / "home/laps"
    laps.write_text("")
    laps.chmod(0o666)
    cluster.run(command)
    eventually(lambda: " exit " in laps.read_text())
    cluster.wait_for_epilogs()
    seconds = Counter()
    for line in laps.read_text().splitlines():
        _, _, task, nanoseconds = line.split()
        seconds[max(int(task), 0)] += int(nanoseconds) / 1e9
    return seconds


def first_step(flags, cluster, job):
    return seconds_by_task(cluster, f"srun --mem=100 {flags} true")[0]


def later_step(cluster, job):
    return seconds_by_task(cluster, f"srun --jobid={job} true")[0]


def further_task(cluster, job):
    seconds = seconds_by_task(cluster, f"srun --jobid={job} -O -n 256 true")
    return statistics.median(seconds[task] for task in range(1, 256))


def stepd_mib(flags, cluster, job):
    status = cluster.run(f"srun --mem=100 {flags} sh -c 'grep VmRSS /proc/$PPID/status'")[1]
    cluster.wait_for_epilogs()
    return int(status.split()[1]) / 1024


def main():
    with timed_cluster() as empty, timed_cluster(PLUGIN) as idle, \
            timed_cluster(PLUGIN) as large, timed_cluster(PLUGIN) as busy:
        (large.directory / "etc/synthetic.xml").write_text(
            large.run("lstopo-no-graphics --input 'package:2 core:96 pu:2' --of xml")[1])
        (large.directory / "etc/slurmd.env").write_text("HWLOC_XMLFILE=/mnt/etc/synthetic.xml")
        large.harness("restart_slurmd n1")
        busy.run("sbatch --array=1-500 --mem=20 --shmcheck=1M -o /dev/null --wrap 'exec sleep 3000'")
        eventually(lambda: (busy.directory / "log/n1.log").read_text().count("verdict=shm") == 500)
        clusters = {"idle node": idle, "384 threads": large, "500 reservations": busy}
        jobs = {cluster: cluster.hold("--mem=2000") for cluster in [empty, *clusters.values()]}
        rows = []

        def measure(title, rounds, scale, how, without=None):
            measures = {name: partial(how, cluster, jobs[cluster]) for name, cluster in clusters.items()}
            samples = interleave(rounds, measures | {"": partial(without or how, empty, jobs[empty])})
            base = statistics.median(samples.pop(""))
            rows.append([title, *(summary([value - base for value in values], scale) for values in samples.values())])

        for title, flags in [("unchecked", ""), ("checked", "--shmcheck=50M"), ("private", "--shmcheck=private"),
                             ("disk", "--shmcheck=5M,store=disk")]:
            measure(f"a job's first step, {title}, ms", 60, 1e3, partial(first_step, flags), partial(first_step, ""))
        measure("a later step, ms", 60, 1e3, later_step)
        measure("each further task of 256, µs", 5, 1e6, further_task)
        for title, flags in [("unchecked", ""), ("`verbose`", "--shmcheck=50M,verbose")]:
            measure(f"added to slurmstepd, {title}, MiB", 5, 1, partial(stepd_mib, flags), partial(stepd_mib, ""))
        print_table(["The plugin's own", *clusters], rows)
