"""What a launch costs: with no plugin, an empty one, job_container/tmpfs, and shmcheck in each store."""

import time
from functools import partial

from cluster import Cluster, harness
from table import compared, interleave, print_table

# A job is listed until its epilog has run.
UNTIL_IDLE = """sh -c 'srun {} true && for try in $(seq 5000); do [ "$(squeue -h)" ] || exit 0; done; exit 1'"""


def whole_job(command, cluster, flags):
    seconds, _ = cluster.run(command.format(flags))
    cluster.wait_idle()
    return seconds


def submission(cluster, flags):
    seconds, job = cluster.run(f"sbatch --parsable --hold {flags} --wrap true")
    cluster.run(f"scancel {job}")
    return seconds


def step(tasks, cluster, flags, job, plugstack):
    (cluster.directory / "etc/plugstack.conf").write_text(plugstack)
    time.sleep(0.02)  # for the last step's slurmstepd to end
    # As in a job script, which inherits its job's option.
    option = f"SLURM_SPANK_SHMCHECK={flags.split('=', 1)[1]}" if flags else ""
    return cluster.run(f"env {option} SLURM_JOB_ID={job} srun -O -n {tasks} true")[0]


def main():
    with Cluster(PLUGSTACK="") as stock, Cluster(PLUGSTACK="optional /mnt/bin/null.so") as null, \
            Cluster() as ours, Cluster(PLUGSTACK="", SLURM_EXTRA=harness("namespace_lines")) as container:
        variants = {
            "no plugin": (stock, ""),
            "null plugin": (null, ""),
            "job_container/tmpfs": (container, ""),
            "shm": (ours, ""),
            "shm, checked": (ours, "--shmcheck=100M"),
            "private": (ours, "--shmcheck=private"),
            "disk": (ours, "--shmcheck=100M,store=disk"),
        }
        rows = []

        def measure(title, rounds, how):
            samples = interleave(rounds, {name: partial(how, *variant) for name, variant in variants.items()})
            rows.append([title, *(compared(values, samples["no plugin"], 1000) for values in samples.values())])

        measure("`srun true`, ms", 100, partial(whole_job, "srun {} true"))
        measure("the same, until the node is idle, ms", 30, partial(whole_job, UNTIL_IDLE))
        measure("`salloc srun true`, ms", 15, partial(whole_job, "salloc {} srun true"))
        measure("`sbatch` submission, ms", 100, submission)
        # A step has no epilog, so its baseline can use the very same daemons.
        for name, (cluster, flags) in variants.items():
            plugstack = (cluster.directory / "etc/plugstack.conf").read_text()
            cluster = cluster if cluster is container else ours
            variants[name] = (cluster, flags, cluster.hold(flags), plugstack)
        measure("step of 1 task, ms", 200, partial(step, 1))
        measure("step of 256 tasks, ms", 40, partial(step, 256))
        print_table(["Launch", *variants], rows)
