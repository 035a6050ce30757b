"""What placing a job costs, beside a job that names its node."""

import time
from functools import partial

from cluster import Cluster
from table import compared, interleave, print_table

NODES = " ".join(f"n{number}:64:{32 if number <= 20 else 1024}" for number in range(1, 25))
TOO_BIG = "--mem=200 --shmcheck=300M"
# Powered-down nodes need no slurmd. Every second one is too small, the worst case for a host list.
CLOUD = "\n".join([
    "SuspendProgram=/bin/true", "ResumeProgram=/bin/true", "SuspendTime=3600", "SuspendExcNodes=n1",
    "PrivateData=cloud",
    *(f"NodeName=c[{','.join(map(str, range(first, 10_000, 2)))}] State=CLOUD TmpDisk={disk}"
      for first, disk in [(0, 1024), (1, 32)])])


def seconds_to_start(cluster, launcher, flags):
    submitted = time.time()
    if launcher == "sbatch":
        job = cluster.run(f"sbatch --parsable {flags} --wrap 'date +%s.%N'")[1].strip()
        cluster.wait_idle()
        output = (cluster.directory / f"home/slurm-{job}.out").read_text()
    else:
        output = cluster.run(f"{launcher} {flags} {'srun' if launcher == 'salloc' else ''} date +%s.%N")[1]
        cluster.wait_idle()
    return float(output.split()[-1]) - submitted


def seconds_to_submit(cluster, flags):
    return cluster.run(f"sbatch --hold {flags} --wrap true")[0]


def row(title, rounds, baseline, placed):
    samples = interleave(rounds, {"baseline": baseline, "placed": placed})
    return [title, *(compared(values, samples["baseline"], 1000) for values in samples.values())]


def main():
    rows = []
    with Cluster(NODES=NODES) as cluster:
        for launcher in ["srun", "salloc", "sbatch"]:
            start = partial(seconds_to_start, cluster, launcher)
            rows.append(row(f"`{launcher}` to the first task, 20 of 24 nodes too small, ms", 20,
                            partial(start, "-w n21 --mem=200"), partial(start, TOO_BIG)))
    with Cluster(SLURM_EXTRA=CLOUD) as cluster:
        submit = partial(seconds_to_submit, cluster)
        rows.append(row("`sbatch` returns, 5,000 of 10,000 nodes too small, ms", 20,
                        partial(submit, "-w n1 --mem=200"), partial(submit, TOO_BIG)))
    print_table(["Placement", "unchecked, names its node", "checked, placed"], rows)
