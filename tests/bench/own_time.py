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
END = "end"


def timed_cluster(*plugins):
    return Cluster(NODE_SHAPE=SHAPE, SLURM_EXTRA=SHARED, PLUGSTACK="\n".join([FIRST, *plugins, LAST]))


def seconds_by_task(cluster, command):
    """Hooks that run once a step count towards task 0, and those after a task's end towards END."""
    laps = cluster.directory / "home/laps"
    laps.write_text("")
    laps.chmod(0o666)
    cluster.run(command)
    eventually(lambda: " exit " in laps.read_text())
    cluster.wait_for_epilogs()
    seconds = Counter()
    for line in laps.read_text().splitlines():
        _, hook, task, nanoseconds = line.split()
        seconds[END if hook.endswith("exit") else max(int(task), 0)] += int(nanoseconds) / 1e9
    return seconds


def first_step(part, flags, cluster, job):
    return seconds_by_task(cluster, f"srun --mem=100 {flags} true")[part]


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

        on_disk = "--shmcheck=5M,store=disk"
        for title, part, flags in [
                ("first step, unchecked", 0, ""), ("first step, checked", 0, "--shmcheck=50M"),
                ("first step, private", 0, "--shmcheck=private"), ("first step, disk", 0, on_disk),
                ("its end", END, ""), ("its end, with a note in `AdminComment`", END, on_disk)]:
            measure(f"{title}, ms", 40, 1e3, partial(first_step, part, flags), partial(first_step, part, ""))
        measure("a later step, ms", 40, 1e3, later_step)
        measure("each further task of 256, µs", 5, 1e6, further_task)
        for title, flags in [("unchecked", ""), ("`verbose`", "--shmcheck=50M,verbose")]:
            measure(f"added to slurmstepd, {title}, MiB", 5, 1, partial(stepd_mib, flags), partial(stepd_mib, ""))
        print_table(["The plugin's own", *clusters], rows)
