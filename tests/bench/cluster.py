"""A test cluster, driven from Python."""

import json
import os
import shlex
import subprocess
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
HARNESS = f"source {shlex.quote(str(HERE.parent / 'harness/cluster.bash'))}"
ONE_NODE = "n1:64:4096"


def harness(script, **variables):
    return subprocess.run(["bash", "-ec", f"{HARNESS}; {script}"], env=os.environ | variables,
                          check=True, stdout=subprocess.PIPE, text=True).stdout


def eventually(holds, seconds=180):
    deadline = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > deadline:
            raise TimeoutError(f"still false after {seconds} s")
        time.sleep(0.02)


class Cluster:
    """The keywords are the harness's variables."""

    def __init__(self, **settings):
        script = f"""{HARNESS}; cluster_up; trap cluster_down EXIT; echo "$CLUSTER"
            cp "$0" "$CLUSTER/bin"; LIMIT=3500 as_user /usr/bin/python3 /mnt/bin/timer.py"""
        self.timer = subprocess.Popen(["bash", "-ec", script, HERE / "timer.py"], text=True,
                                      env=os.environ | {"NODES": ONE_NODE} | settings,
                                      stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.directory = Path(self.timer.stdout.readline().strip())

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.timer.stdin.close()
        self.timer.wait(120)

    def harness(self, script):
        return harness(script, CLUSTER=str(self.directory))

    def run(self, command):
        """The seconds and the output of a user's command."""
        print(json.dumps(shlex.split(command)), file=self.timer.stdin, flush=True)
        seconds, status, output, errors = json.loads(self.timer.stdout.readline())
        if status != 0:
            raise RuntimeError(f"{command}: {output}{errors}")
        return seconds, output

    def count_jobs(self, state):
        return len(self.run(f"squeue -h -r -t {state} -o %A")[1].split())

    def wait_idle(self):
        eventually(lambda: self.count_jobs("PD,R,CG") == 0)

    def wait_for_epilogs(self):
        eventually(lambda: self.count_jobs("CG") == 0)

    def hold(self, flags):
        """Starts a job that stays, and returns its id."""
        job = self.run(f"sbatch --parsable {flags} --wrap 'echo up; sleep 3000'")[1].strip()
        output = self.directory / f"home/slurm-{job}.out"
        eventually(lambda: output.exists() and "up" in output.read_text())
        return job

    def release(self):
        self.run("scancel --user=user")
        self.wait_idle()
