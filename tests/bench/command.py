"""The shmcheck command."""

import random
from functools import partial

from cluster import Cluster, eventually
from own_time import SHAPE, SHARED
from table import interleave, print_table, summary

JOB = "--ntasks-per-node=15 --gadget4=param.txt"


def write_listing(cluster, count):
    """Varies a real node's text. Sizes differ by a little from node to node, as detected ones do."""
    sample = cluster.run("scontrol show node n1")[1]
    pick = random.Random(1)
    (cluster.directory / "home/nodes.txt").write_text("".join(
        sample.replace("NodeName=n1", f"NodeName=r{number // 100}n{number % 100:02}")
        .replace("RealMemory=64000", f"RealMemory={pick.choice([64000, 128000, 512000]) + pick.randrange(8)}")
        .replace("TmpDisk=4096", f"TmpDisk={pick.choice([0, 68000, 180000])}")
        for number in range(count)))


def time_on_node(cluster, command):
    """Seconds and peak MiB, as root on the node."""
    script = f"""s=$EPOCHREALTIME; {command} >/dev/null; echo $s $EPOCHREALTIME
        command time -f %M {command} 2>&1 >/dev/null"""
    start, end, kib = cluster.harness(f"on_node n1 '{script}'").split()
    return float(end) - float(start), int(kib) / 1024


def main():
    with Cluster(NODE_SHAPE=SHAPE, SLURM_EXTRA=SHARED) as cluster:
        (cluster.directory / "home/param.txt").write_text("MaxMemSize 4000\n")
        write_listing(cluster, 10_000)
        rows = []

        def measure(commands):
            samples = interleave(30, {title: partial(time_on_node, cluster, f"shmcheck {command}")
                                      for title, command in commands.items()})
            for title, pairs in samples.items():
                seconds, mib = zip(*pairs)
                rows.append([title, summary(seconds, 1000), f"{max(mib):.1f}"])

        measure({"`estimate`, without a controller": f"estimate --offline --mem=0 {JOB}",
                 "`estimate`, with one": f"estimate --mem=0 {JOB}", "`node`": "node",
                 "`nodes`, 10,000 saved nodes": f"nodes --from nodes.txt {JOB}"})
        cluster.run("sbatch --array=1-500 --mem=20 --shmcheck=1M -o /dev/null --wrap 'exec sleep 3000'")
        eventually(lambda: (cluster.directory / "log/n1.log").read_text().count("verdict=shm") == 500)
        measure({"`node`, 500 reservations": "node"})
        print_table(["Command", "ms", "Peak MiB"], rows)
