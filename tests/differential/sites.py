"""Random site configurations."""

from dataclasses import dataclass

NODE_COUNT = 4
SHAPES = [(2, 10, 2), (2, 8, 1), (1, 12, 2), (2, 6, 2), (4, 4, 1), (2, 4, 4), (1, 16, 1), (2, 12, 1)]


@dataclass
class Site:
    release: int
    sockets: int
    cores: int
    threads: int
    memory: int
    node_lines: str = ""
    other_lines: str = ""


def shape_text(pick, site):
    sockets, cores, threads = site.sockets, site.cores, site.threads
    spellings = [f"Sockets={sockets}", f"Boards=1 SocketsPerBoard={sockets}",
                 f"{pick.choice(['CPUs', 'Procs'])}={sockets * cores * threads}",
                 f"Sockets={sockets} CPUs={sockets * cores}"]
    text = pick.choices(spellings, [5, 2, 2, 1])[0] + f" CoresPerSocket={cores} ThreadsPerCore={threads}"
    text += f" RealMemory={site.memory}"
    if pick.random() < 0.15:
        text += f" CoreSpecCount={pick.randint(1, 3)}"
    if pick.random() < 0.15:
        text += f" MemSpecLimit={pick.choice([1000, 2048])}"
    return text


def memory_settings(pick, site, chance):
    fair = site.memory // (site.sockets * site.cores * site.threads)
    settings = []
    if pick.random() < chance:
        settings.append(pick.choices([f"DefMemPerCPU={fair * 9 // 10}", f"DefMemPerCPU={fair // 3}",
                                      f"DefMemPerNode={site.memory // 4}", "DefMemPerCPU=0"], [9, 9, 3, 1])[0])
    if pick.random() < chance / 3:
        settings.append(pick.choices([f"MaxMemPerCPU={fair}", f"MaxMemPerCPU={fair * 2}",
                                      f"MaxMemPerNode={site.memory * 3 // 4}"], [2, 2, 1])[0])
    return settings


def selection(pick, site):
    if pick.random() < 0.07:
        return ["SelectType=select/linear", "SelectTypeParameters=CR_Memory"]
    unit = pick.choices(["CR_Core_Memory", "CR_CPU_Memory", "CR_Socket_Memory", "CR_Core", "CR_CPU"], [14, 3, 2, 1, 1])
    extras = [name for name, chance in [("CR_ONE_TASK_PER_CORE", 0.2), ("CR_CORE_DEFAULT_DIST_BLOCK", 0.2),
                                        ("CR_Pack_Nodes", 0.1), ("CR_LLN", 0.1)]
              if pick.random() < chance and not ("CPU" in unit[0] and "ONE_TASK" in name)]
    return ["SelectTypeParameters=" + ",".join(unit + extras)]


def partition_settings(pick, site):
    cpus = site.sockets * site.cores * site.threads
    choices = [("OverSubscribe=" + pick.choice(["EXCLUSIVE", "EXCLUSIVE", "YES", "FORCE:2"]), 0.25),
               (f"MaxCPUsPerNode={cpus * 3 // 4}", 0.1), ("MaxNodes=2", 0.1), ("MinNodes=2", 0.05), ("LLN=YES", 0.05),
               (f"MaxCPUsPerSocket={site.cores * site.threads * 3 // 4}", 0.05 * (site.release >= 2302))]
    return " ".join(memory_settings(pick, site, 0.4) + [text for text, chance in choices if pick.random() < chance])


def make_site(pick, release):
    site = Site(release, *pick.choice(SHAPES), memory=pick.choice([32000, 64000, 128000, 191000]))
    shape = shape_text(pick, site)
    other = "Weight=9 " + shape_text(pick, Site(release, *pick.choice(SHAPES), memory=256000))
    site.node_lines = "\n".join([
        f"NodeName=n4 Features=new TmpDisk=128 {other if pick.random() < 0.05 else shape}",
        f"NodeName=DEFAULT {shape}",
        "NodeName=n[1-2] Features=old,ib TmpDisk=64",
        "NodeName=n3 Features=new,ib TmpDisk=128"])
    selected = selection(pick, site)
    # slurmctld refuses to start where reserved cores would leave no whole socket.
    needs_reserved = "CR_Socket" in selected[0] and "CoreSpec" in site.node_lines
    site.other_lines = "\n".join([
        *selected, *memory_settings(pick, site, 0.9),
        *["AllowSpecResourcesUsage=YES"] * (pick.random() < 0.2 or needs_reserved),
        "NodeSet=fresh Feature=new",
        f"PartitionName=wide Nodes=n[1-{NODE_COUNT}] {partition_settings(pick, site)}"
        + " Default=YES" * (pick.random() < 0.4),
        f"PartitionName=narrow Nodes=fresh,n2 {partition_settings(pick, site)}"])
    return site
