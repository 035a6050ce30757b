"""The processor time that a sleeping job's slurmstepd takes after the job's first minute."""

import time

from cluster import Cluster
from table import print_table

SECONDS = 60


def busy_seconds(cluster):
    script = "cat /proc/$(pgrep -f batch.$)/task/*/schedstat"
    return sum(int(line.split()[0]) for line in cluster.harness(f"on_node n1 '{script}'").splitlines()) / 1e9


def main():
    with Cluster(PLUGSTACK="") as without, Cluster() as with_plugin:
        clusters = [without, with_plugin]
        for cluster in clusters:
            cluster.hold("--mem=1G")
        time.sleep(60)
        before = [busy_seconds(cluster) for cluster in clusters]
        time.sleep(SECONDS)
        shares = [(busy_seconds(cluster) - start) / SECONDS for cluster, start in zip(clusters, before)]
    print_table(["Sampling", "no plugin", "shmcheck"],
                [["a sleeping job's slurmstepd, share of a core", *(f"{share:.4%}" for share in shares)]])
