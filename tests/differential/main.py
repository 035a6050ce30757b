"""Compares `estimate` with real Slurm, for random jobs on random sites. Run as root: main.py JOBS SEED"""

import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from jobs import make_job
from sites import NODE_COUNT, make_site

HERE = Path(__file__).resolve().parent
JOBS_ON_A_SITE = 20
TAKING_TURNS = "Licenses=turn:1\nCompleteWait=60\nSchedulerType=sched/builtin\n" \
    "ProctrackType=proctrack/linuxproc\nTaskPlugin=task/none\n"


def harness(script, text="", **variables):
    return subprocess.run(["bash", "-ec", f'source "$0/../harness/cluster.bash"; {script}', HERE], input=text,
                          env=os.environ | variables, check=True, stdout=subprocess.PIPE, text=True).stdout


def try_site(seed, release):
    pick = random.Random(seed)
    site = make_site(pick, release)
    jobs = [make_job(pick, site) for _ in range(JOBS_ON_A_SITE)]
    script = """node_lines() { echo "$NODE_LINES"; }
        eval "usual_$(declare -f write_config)"
        write_config() { usual_write_config; sed -i '0,/^DefMemPerCPU=/{//d}' "$CLUSTER/etc/slurm.conf"; }
        cluster_up; trap cluster_down EXIT
        cp "$0/submit.py" "$CLUSTER/bin"; LIMIT=900 as_user /usr/bin/python3 /mnt/bin/submit.py"""
    results = harness(script, json.dumps(jobs), NODE_LINES=site.node_lines, NODE_SHAPE="State=UNKNOWN", PLUGSTACK="",
                      NODES=" ".join(f"n{number + 1}:8:8" for number in range(NODE_COUNT)),
                      SLURM_EXTRA=TAKING_TURNS + site.other_lines)
    return [job | {"site": f"{site.node_lines}\n{site.other_lines}"} for job in json.loads(results)]


def expected(slurm):
    """The nodes, and the ranks and memory of the fullest. None for a job that does not run."""
    if "refused" in slurm:
        return None
    ranks, memory = max(zip(slurm["ranks"], slurm["memory"]), key=lambda node: node[0])
    return len(slurm["ranks"]), ranks, memory << 20 or None


def claimed(answer):
    return (answer["nodes"], answer["ranks"], answer["memory_bytes"]) if answer.get("fits") else None


def report(jobs, source):
    certain = [job for job in jobs if job["answers"][source].get("booking_certain", True)]
    wrong = [job for job in certain if claimed(job["answers"][source]) != expected(job["slurm"])
             or job["answers"][source].get("source", source) != source or job["answers"][source].get("status", 2) != 2]
    for job in wrong[:5]:
        print(json.dumps(job, indent=1))
    print(f"{source}: {len(certain)} of {len(jobs)} certain, {len(wrong)} of those wrong")
    # In a short run, one unusual site is a large share.
    return not wrong and len(certain) >= (0.95 if len(jobs) >= 1000 else 0.8) * len(jobs)


def keeps_promise(job):
    answer, got = job["pasted_from"], expected(job["slurm"])
    return got and got[:2] == (answer["nodes"], answer["ranks"]) and (got[2] or 1 << 60) >= answer["requested_bytes"]


def report_pasted(jobs):
    wrong = [job for job in jobs if not keeps_promise(job)]
    for job in wrong[:5]:
        print(json.dumps(job, indent=1))
    print(f"pasted lines: {len(jobs)} submitted, {len(wrong)} of those wrong")
    return jobs and not wrong


def run_all(count, seed):
    release = int(harness("slurm_release"))
    with ThreadPoolExecutor(3) as pool:
        sites = pool.map(lambda number: try_site(f"{seed}/{number}", release), range(count // JOBS_ON_A_SITE))
    return [job for site in sites for job in site]


if __name__ == "__main__":
    everything = run_all(int(sys.argv[1]), sys.argv[2])
    results = [job for job in everything if "answers" in job]
    print(f"Slurm ran {sum(expected(job['slurm']) is not None for job in results)} of {len(results)} jobs")
    sys.exit(not all([report(results, "controller"), report(results, "slurm.conf"),
                      report_pasted([job for job in everything if "pasted_from" in job])]))
