"""Runs in a test cluster: reads jobs as JSON, and prints what `estimate` says of each and what Slurm gives it."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

BODY = 'echo "$SLURM_TASKS_PER_NODE"; scontrol --details show job "$SLURM_JOB_ID"'


def run(job, *command):
    return subprocess.run([*command, *job["arguments"], job["script"]], env=os.environ | job["variables"],
                          capture_output=True, text=True, timeout=60)


def estimate(job, *flags):
    done = run(job, "shmcheck", "estimate", "--json", "--shmcheck=1M", *flags)
    return json.loads(done.stdout) if done.returncode < 2 else {"status": done.returncode, "error": done.stderr}


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout


def drain():
    """Waits for every job, and cancels those that an idle cluster does not start."""
    before, since = None, time.monotonic()
    for _ in range(3000):
        queue = [line.split(":", 2) for line in output("squeue", "-h", "--sort=i", "-o", "%i:%t:%r").splitlines()]
        if not queue:
            return
        if queue != before:
            before, since = queue, time.monotonic()
        job_id, _, reason = queue[0]
        patience = 20 if reason in ("None", "Licenses", "Priority") else 2
        if time.monotonic() - since > patience and all(state == "PD" for _, state, _ in queue):
            output("scancel", job_id)
        time.sleep(0.3)
    raise TimeoutError(queue)


def granted(job_id):
    printed = Path(f"slurm-{job_id}.out")
    if not printed.exists():
        return {"refused": "it never starts"}
    layout, details = printed.read_text().split("\n", 1)
    ranks = [int(count) for count, times in re.findall(r"(\d+)(?:\(x(\d+)\))?", layout) for _ in range(int(times or 1))]
    memory = [int(size) for hosts, size in re.findall(r" Nodes=(\S+) CPU_IDs=\S* Mem=(\d+)", details)
              for _ in output("scontrol", "show", "hostnames", hosts).split()]
    return {"ranks": ranks, "memory": memory, "cpus": int(re.search(r"NumCPUs=(\d+)", details)[1])}


def pasted(job):
    """A job of the lines to paste alone, for windows that often need more memory."""
    answer = estimate(job, "--shmcheck=per-rank=900M,store=memory")
    flags = [flag for flag in answer.get("sbatch", []) if not flag.startswith("--shmcheck")]
    return [{"arguments": [], "directives": [f"#SBATCH {flag}" for flag in flags], "variables": {},
             "pasted_from": answer}] * bool(flags and answer["booking_certain"])


def write_script(job, name):
    job["script"] = name
    Path(name).write_text("\n".join(["#!/bin/sh", *job["directives"], BODY, ""]))


def main():
    jobs = json.load(sys.stdin)
    for number, job in enumerate(jobs):
        write_script(job, f"job{number}.sh")
        job["answers"] = {"controller": estimate(job), "slurm.conf": estimate(job, "--offline")}
    for number, job in enumerate([copy for job in jobs[::4] for copy in pasted(job)]):
        write_script(job, f"pasted{number}.sh")
        jobs.append(job)
    # The one licence makes the jobs take turns, so that each finds the cluster idle.
    submitted = [run(job, "sbatch", "--parsable", "--licenses=turn") for job in jobs]
    drain()
    for job, done in zip(jobs, submitted):
        job["slurm"] = granted(int(done.stdout)) if done.returncode == 0 else {"refused": done.stderr}
    json.dump(jobs, sys.stdout)


if __name__ == "__main__":
    main()
