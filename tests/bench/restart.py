"""How long a batch job takes to start its script when it must first leave small nodes."""

import time

from cluster import Cluster
from table import print_table, summary

NODES = " ".join(f"n{number}:64:{32 if number <= 20 else 1024}" for number in range(1, 25))


def seconds_to_start(cluster):
    submitted = time.time()
    job = cluster.run("sbatch --parsable -N3 --mem=200 --shmcheck=300M --wrap 'date +%s.%N'")[1].strip()
    cluster.wait_idle()
    return float((cluster.directory / f"home/slurm-{job}.out").read_text().split()[-1]) - submitted


def main():
    with Cluster(NODES=NODES) as cluster:
        samples = [seconds_to_start(cluster) for _ in range(5)]
    print_table(["Requeue", "s", "Slowest"],
                [["from `sbatch` to the script, 20 of 24 nodes too small", summary(samples), f"{max(samples):.1f}"]])
