"""Random jobs: flags on the command line, in directives and in variables."""

LETTERS = {"nodes": "N", "ntasks": "n", "cpus-per-task": "c", "partition": "p", "nodelist": "w", "exclude": "x",
           "constraint": "C", "distribution": "m", "extra-node-info": "B", "overcommit": "O", "oversubscribe": "s",
           "core-spec": "S", "time": "t", "job-name": "J"}
OTHER_NAMES = {"ntasks-per-node": ["tasks-per-node", "tasks", "ntasks-per-n"], "mem-per-cpu": ["mem-per-c"],
               "cpus-per-task": ["cpus-per-t"], "partition": ["part"], "exclusive": ["exclus"], "hint": ["hin"],
               "threads-per-core": ["threads"], "mincpus": ["minc"], "overcommit": ["overc"]}
VARIABLES = {"mem": ["SBATCH_MEM_PER_NODE"], "mem-per-cpu": ["SBATCH_MEM_PER_CPU"], "partition": ["SBATCH_PARTITION"],
             "hint": ["SLURM_HINT", "SBATCH_HINT"], "exclusive": ["SBATCH_EXCLUSIVE"],
             "threads-per-core": ["SBATCH_THREADS_PER_CORE"], "overcommit": ["SBATCH_OVERCOMMIT"],
             "constraint": ["SBATCH_CONSTRAINT"], "distribution": ["SBATCH_DISTRIBUTION"],
             "spread-job": ["SBATCH_SPREAD_JOB"], "core-spec": ["SBATCH_CORE_SPEC"],
             "use-min-nodes": ["SBATCH_USE_MIN_NODES"]}


def flag_values(pick, site):
    """Each flag's chance, and a maker of its values."""
    cores = site.sockets * site.cores
    return {
        "nodes": (0.55, lambda: pick.choices(["1", "2", "3", "1-2", "2-4"], [10, 6, 2, 1, 1])[0]),
        "ntasks": (0.45, lambda: pick.choice([pick.randint(1, 8), pick.randint(1, cores), pick.randint(1, 3 * cores)])),
        "ntasks-per-node": (0.3, lambda: pick.choice([pick.randint(1, 6), pick.randint(1, cores)])),
        "cpus-per-task": (0.35, lambda: pick.choice([1, 2, 2, 3, 4, 5, 8])),
        "mem": (0.25, lambda: pick.choice([0, 500, "2G", "7g", "4096MB", "3000000K", site.memory // 2])),
        "mem-per-cpu": (0.25, lambda: pick.choice([200, "500M", "1G", 2500, "5000"])),
        "exclusive": (0.15, lambda: pick.choices([None, "user"], [6, 1])[0]),
        "hint": (0.15, lambda: pick.choice(["nomultithread"] * 3 + ["multithread", "compute_bound", "memory_bound"])),
        "threads-per-core": (0.07, lambda: pick.choice([1, 1, 2])),
        "ntasks-per-core": (0.06, lambda: pick.choice([1, 1, 2])),
        "ntasks-per-socket": (0.04, lambda: pick.randint(1, site.cores)),
        "sockets-per-node": (0.02, lambda: pick.randint(1, 2)),
        "cores-per-socket": (0.02, lambda: pick.randint(1, 6)),
        "extra-node-info": (0.02, lambda: pick.choice(["1:2:1", "2:4", "1", "*:*:1"])),
        "mincpus": (0.05, lambda: pick.randint(1, cores)),
        "overcommit": (0.04, lambda: None),
        "oversubscribe": (0.03, lambda: None),
        "spread-job": (0.02, lambda: None),
        "use-min-nodes": (0.02, lambda: None),
        "contiguous": (0.02, lambda: None),
        "core-spec": (0.02, lambda: pick.randint(0, 2)),
        "distribution": (0.06, lambda: pick.choice(["block", "cyclic", "block:block", "cyclic:cyclic", "block,Pack"])),
        "partition": (0.3, lambda: pick.choice(["main", "wide", "narrow"])),
        "constraint": (0.05, lambda: pick.choice(["new", "ib", "old|new", "new&ib"])),
        "nodelist": (0.04, lambda: pick.choice(["n2", "n[2-3]", "n3,n4"])),
        "exclude": (0.04, lambda: pick.choice(["n1", "n[1-2]"])),
        "tmp": (0.02, lambda: pick.choice([50, "100M"])),
        "tres-per-task": (0.03 * (site.release >= 2302), lambda: f"cpu={pick.randint(1, 4)}"),
        "time": (0.2, lambda: "5:00"),
        "job-name": (0.1, lambda: "-n9"),
    }


def spell(pick, name, value):
    if name in LETTERS and pick.random() < 0.5 and name != "job-name":
        letter = "-" + LETTERS[name]
        return [letter] if value is None else pick.choice([[f"{letter}{value}"], [letter, str(value)]])
    word = "--" + (pick.choice(OTHER_NAMES[name]) if name in OTHER_NAMES and pick.random() < 0.2 else name)
    if value is None:
        return [word]
    return [word, str(value)] if name != "exclusive" and pick.random() < 0.2 else [f"{word}={value}"]


def foreign_lines(pick):
    nodes, ranks = pick.randint(1, 2), pick.randint(1, 8)
    return pick.choice([
        [f"#PBS -l nodes={nodes}:ppn={ranks}", f"#PBS -l mem={pick.randint(1, 6)}gb,walltime=00:05:00"],
        [f"#PBS -l select={nodes}:ncpus={ranks * pick.randint(1, 2)}:mpiprocs={ranks}", "#PBS -q wide"],
        [f"#BSUB -n {ranks}", f"#BSUB -M {pick.choice(['500000', '300M'])}"],
        [f"#BSUB -n 1,{ranks} -x", "#PBS -l nodes=2"]])


def make_job(pick, site):
    job = {"arguments": [], "directives": [], "variables": {}}
    foreign = pick.random() < 0.06
    if foreign:
        job["directives"] = foreign_lines(pick)
    flags = {name: make for name, (chance, make) in flag_values(pick, site).items()
             if pick.random() < chance / (3 if foreign else 1)}
    if "mem" in flags and pick.random() < 0.8:
        flags.pop("mem-per-cpu", None)
    for name, make in flags.items():
        for _ in range(1 + (pick.random() < 0.1)):
            value, place = make(), pick.random()
            if name in VARIABLES and place < 0.25:
                job["variables"][pick.choice(VARIABLES[name])] = "" if value is None else str(value)
            elif place < 0.5:
                job["arguments"] += spell(pick, name, value)
            else:
                job["directives"].append("#SBATCH " + " ".join(spell(pick, name, value)))
    return job
