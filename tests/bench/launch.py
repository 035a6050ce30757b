"""What a launch costs: with no plugin, with job_container/tmpfs, and with shmcheck in each store."""

import time
from functools import partial

from cluster import Cluster, harness
from table import compared, interleave, print_table


def whole_job(command, cluster, flags):
    seconds, _ = cluster.run(command.format(flags))
    cluster.wait_idle()
    return seconds


def submission(cluster, flags):
    seconds, job = cluster.run(f"sbatch --parsable --hold {flags} --wrap true")
    cluster.run(f"scancel {job}")
    return seconds


def array(cluster, flags):
    start = time.perf_counter()
    cluster.run(f"sbatch --array=1-500 -o /dev/null {flags} --wrap true")
    while cluster.count_jobs("PD,R,CG") > 0 and time.perf_counter() < start + 600:
        time.sleep(0.2)
    return time.perf_counter() - start


def step(tasks, cluster, flags, job, plugstack):
    (cluster.directory / "etc/plugstack.conf").write_text(plugstack)
    time.sleep(0.02)  # for the last step's slurmstepd to end
    # As in a job script, which inherits its job's option.
    option = f"SLURM_SPANK_SHMCHECK={flags.split('=', 1)[1]}" if flags else ""
    return cluster.run(f"env {option} SLURM_JOB_ID={job} srun -O -n {tasks} true")[0]


def main():
    with Cluster(PLUGSTACK="") as stock, Cluster() as ours, \
            Cluster(PLUGSTACK="", SLURM_EXTRA=harness("namespace_lines")) as container:
        variants = {
            "no plugin": (stock, ""),
            "job_container/tmpfs": (container, ""),
            "shm": (ours, ""),
            "shm, checked": (ours, "--shmcheck=100M"),
            "private": (ours, "--shmcheck=private"),
            "disk": (ours, "--shmcheck=100M,store=disk"),
        }
        rows = []

        def measure(title, rounds, how, scale=1000):
            samples = interleave(rounds, {name: partial(how, *variant) for name, variant in variants.items()})
            rows.append([title, *(compared(values, samples["no plugin"], scale) for values in samples.values())])

        measure("`srun true`, ms", 150, partial(whole_job, "srun {} true"))
        measure("`salloc srun true`, ms", 20, partial(whole_job, "salloc {} srun true"))
        measure("`sbatch` submission, ms", 150, submission)
        measure("array of 500, s", 2, array, scale=1)
        # A step has no epilog, so its baseline can use the very same daemons.
        for name, (cluster, flags) in variants.items():
            plugstack = (cluster.directory / "etc/plugstack.conf").read_text()
            cluster = ours if cluster is stock else cluster
            variants[name] = (cluster, flags, cluster.hold(flags), plugstack)
        measure("step of 1 task, ms", 400, partial(step, 1))
        measure("step of 256 tasks, ms", 20, partial(step, 256))
        print_table(["Launch", *variants], rows)
